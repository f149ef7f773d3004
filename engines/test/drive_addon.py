"""Installs rigmap.zip, and uses each of its buttons on hero.fbx."""

import importlib
from pathlib import Path
from types import SimpleNamespace

import bpy
from mathutils import Vector
from stage import JOB, finish, places, seek, use, vertices


class Layout:
    """Stands in for a panel's layout, which needs a window. It checks each call against Blender's own."""

    def __init__(self):
        self.rows = []

    def __getattr__(self, method):
        parameters = bpy.types.UILayout.bl_rna.functions[method].parameters

        def call(*operator, **settings):
            if method == "prop":
                holder, path = operator
                assert holder.path_resolve(path)
                return self
            assert all(name in parameters for name in settings)
            assert (
                settings.get("icon", "NONE") in parameters["icon"].enum_items if "icon" in settings else True
            )
            for group, name in (each.split(".") for each in operator):
                getattr(getattr(bpy.ops, group), name).get_rna_type()
            self.rows.append(settings)
            return self

        return call


def drawn():
    """The icon and the bone of each slot that the panel shows."""
    layout, preferences = Layout(), SimpleNamespace(system=SimpleNamespace(ui_scale=1))
    region = SimpleNamespace(width=280)
    context = SimpleNamespace(active_object=bpy.context.active_object, region=region, preferences=preferences)
    addon.panel.Slots.draw(SimpleNamespace(layout=layout), context)
    slots, rows = addon.character.report_of(bpy.context.active_object)["slots"], layout.rows
    return {
        row["text"]: (row["icon"], rows[at + 1]["text"])
        for at, row in enumerate(rows)
        if "icon" in row and row.get("text") in slots
    }


def fails(operator, **settings):
    try:
        operator(**settings)
    except RuntimeError as error:
        return str(error)
    raise AssertionError("it did not fail")


def furthest(these, those):
    return max((Vector(this) - Vector(that)).length for this, that in zip(these, those, strict=True))


extension = str(Path("rigmap.zip").absolute())
bpy.ops.extensions.package_install_files(filepath=extension, repo="user_default", enable_on_install=True)
addon, rigmap = importlib.import_module("bl_ext.user_default.rigmap"), bpy.ops.rigmap

# Aiming the bones moves no vertex and no prop, in a clip of the file's own.
bpy.ops.import_scene.gltf(filepath="armed.glb", disable_bone_shape=True)
seek(0.4)
plain = sorted(vertices())
bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
rigmap.import_character(filepath="armed.glb")
seek(0.4)
aimed = vertices()
assert len(aimed) == len(plain) > 1000
assert max(min((Vector(at) - Vector(was)).length for was in plain) for at in aimed[::97]) < 1e-4
bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])

assert "missing.fbx" in fails(rigmap.import_character, filepath="missing.fbx")
rigmap.import_character(filepath="hero.fbx")
hero = bpy.context.active_object
bones = hero.data.bones
for start, end in [
    ("upper_arm", "forearm"),
    ("forearm", "hand"),
    ("thigh", "shin"),
    ("shin", "foot"),
    ("foot", "toe"),
]:
    left, right = (bones[f"{start}.{side}"] for side in "LR")
    assert (left.tail_local - bones[f"{end}.L"].head_local).length < 1e-5
    assert bpy.utils.flip_name(left.name) == right.name
    assert (
        furthest([left.matrix_local.col[2].xyz * Vector((-1, 1, 1))], [right.matrix_local.col[2].xyz]) < 0.1
    )
assert (bones["hips"].tail_local - bones["spine"].head_local).length < 1e-5
assert abs(bones["root"].tail_local.z) < 1e-5

objects = len(bpy.data.objects)
rigmap.add_clips(filepath="moves.yaml")
assert len(bpy.data.objects) == objects and bpy.context.active_object == hero
assert hero.animation_data.action.name == "idle"
played = {}
for clip, times in JOB["clips"].items():
    use(hero, bpy.data.actions[clip])
    played[clip] = places(hero, times)

chips, avatar = drawn(), Path("hero.avatar.yaml")
assert len(chips) == 21 and chips["LeftHand"][0] == "CHECKMARK" and not avatar.exists()
rigmap.pick_bone(slot="LeftHand", bone=chips["RightHand"][1])
assert drawn()["LeftHand"][0] == "CANCEL" and avatar.exists()
assert "Import Again" in fails(rigmap.add_clips, filepath="moves.yaml")
avatar.write_text(avatar.read_text() + "# mine\n")
bones.active = bones["hand.L"]
bpy.ops.object.mode_set(mode="POSE")
rigmap.use_active_bone(slot="LeftHand")
assert drawn() == chips
rigmap.pick_bone(slot="Neck", bone=addon.operators.UNSET)
assert drawn()["Neck"] == ("REMOVE", "unset") and avatar.read_text().endswith("# mine\n")


def placed(holder):
    seek(0.4)
    return holder.matrix_world.translation.copy()


def inventory():
    kinds = ("objects", "meshes", "armatures", "materials", "images", "actions")
    return [sorted(getattr(bpy.data, kind).keys()) for kind in kinds]


# Import Again leaves the user's work, and no second copy of anything.
hat = bpy.data.objects.new("hat", None)
body = next(each for each in hero.children if each.type == "MESH" and each.modifiers)
coat = body.copy()
coat.data = body.data.copy()
for own in (hat, coat):
    bpy.context.collection.objects.link(own)
hat.parent, hat.parent_type, hat.parent_bone, hero.location = hero, "BONE", "forearm.R", (2, 0, 0)
coat.modifiers.new("wrap", "SHRINKWRAP").target = body
use(hero, bpy.data.actions["walk"])
rigmap.import_character(filepath="armed.glb")
rider = bpy.context.active_object
rider.parent, before, hat_place = hero, inventory(), placed(hat)
bpy.context.view_layer.objects.active = hero
rigmap.import_again()
assert bpy.context.active_object == hero and hero.data.bones["neck"]["filler"] and inventory() == before
assert (placed(hat) - hat_place).length < 1e-4 and hero.animation_data.action.name == "walk"
assert coat.modifiers["wrap"].target == body and body.modifiers[0].object == rider.parent == hero
assert not addon.character.is_stale(hero)

# So does a second time, and a character's own clip and props play as before.
playing = vertices()
for _ in range(2):
    bpy.context.view_layer.objects.active = rider
    rigmap.import_again()
seek(0.4)
assert inventory() == before and furthest(sorted(vertices())[::97], sorted(playing)[::97]) < 1e-4

# A red map replaces nothing. It comes in as an empty, from which it can be fixed.
bpy.context.view_layer.objects.active = hero
rigmap.pick_bone(slot="Head", bone=chips["Hips"][1])
assert "Head" in fails(rigmap.import_again) and inventory() == before
rigmap.import_character(filepath="hero.fbx")
assert bpy.context.active_object.type == "EMPTY"
bpy.context.active_object.name, bpy.context.active_object.location.y = "second", 3
rigmap.pick_bone(slot="Head", bone=chips["Head"][1])
rigmap.import_again()
second = bpy.context.active_object
assert (second.type, second.name, second.location.y) == ("ARMATURE", "second", 3) and second.children
bpy.ops.preferences.addon_disable(module=addon.__name__)
finish(played)
