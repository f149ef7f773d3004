"""What an import made, and putting a second import of the same file in its place."""

import re
from collections import Counter

import bpy

# A custom property of the character. A mark on each thing would pass to the user's copies of it.
MADE = "rigmap_made"
PLACING = ("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "matrix_basis")


def everything() -> set[bpy.types.ID]:
    """Meshes and bones go with their objects, so they are not listed."""
    return {*bpy.data.objects, *bpy.data.materials, *bpy.data.images, *bpy.data.actions}


def remember(character: bpy.types.Object, made: set[bpy.types.ID]) -> None:
    """Under keys that another import of the file gets too, whatever suffixes Blender gives its names."""
    counts, entries = Counter[str](), []
    for each in sorted(made - {character}, key=lambda each: each.session_uid):
        name = re.sub(r"\.\d{3,}$", "", f"{each.id_type} {each.name}")
        counts[name] += 1
        entries.append({"key": f"{name} {counts[name]}", "id": each})
    character[MADE] = entries


def _made(character: bpy.types.Object) -> dict[str, bpy.types.ID]:
    """An object that has been taken out of the character is the user's."""
    below = set(character.children_recursive)
    found = {entry["key"]: entry.get("id") for entry in character[MADE]}
    return {key: each for key, each in found.items() if each and (each.id_type != "OBJECT" or each in below)}


def remove(things: list[bpy.types.ID]) -> None:
    """With the objects' meshes and bones, unless others share those."""
    data = {each.data for each in things if each.id_type == "OBJECT" and each.data}
    bpy.data.batch_remove(things)
    bpy.data.batch_remove([each for each in data if not each.users])


def _copy_placing(source: bpy.types.Object, target: bpy.types.Object) -> None:
    for setting in PLACING:
        setattr(target, setting, getattr(source, setting))


def replace(old: bpy.types.Object, new: bpy.types.Object) -> bpy.types.Object:
    """The old objects take the new meshes and bones, so what the user has set on them stays.

    Returns the character, which is the new object only if the old one is of another type.
    """
    olds, news = _made(old), _made(new)
    pairs = [(old, new), *((olds.pop(key), news[key]) for key in news if key in olds)]
    _copy_placing(old, new)
    heirs, names = {}, {}
    for was, now in pairs:
        if was.id_type != "OBJECT" or was.type != now.type:
            heirs[was], names[now] = now, was.name
            continue
        heirs[now] = was
        _copy_placing(now, was)
        if was.data:
            names[now.data] = was.data.name
            was.data, now.data = now.data, was.data
    character = heirs.get(new, new)
    old[MADE] = [entry.to_dict() for entry in new[MADE]]
    for leaving, heir in heirs.items():
        for collection in getattr(leaving, "users_collection", ()):
            collection.objects.unlink(leaving)
        leaving.user_remap(heir)
    remove([*heirs, *olds.values()])
    for each, name in names.items():
        each.name = name
    return character
