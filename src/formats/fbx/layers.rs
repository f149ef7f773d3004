//! A mesh's layers of UVs and colours.

pub(super) fn uv_sets(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::UvSet> {
    mesh.uv_sets.iter().filter(|set| set.vertex_uv.exists)
}

pub(super) fn color(c: ufbx::Vec4) -> [f32; 4] {
    [c.x, c.y, c.z, c.w].map(|channel| channel as f32)
}
