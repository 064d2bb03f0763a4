// Light that has come through glass or off mirrors, from lights too small to be found by chance.
// Photons (entry_photons.cl) add their flux to the cubes of a hashed grid, and a cube that gets
// many is halved. A surface takes the flux of one cube, over the area that its plane has in there.
// Each set of samples has new photons, a grid that is turned anew, and smaller cubes than the last.

// The largest cubes are this share of the view.
#define ROOT_SHARE (1.0f / 16)
#define MOST_PROBES 64
#define NO_CELL 0xFFFFFFFFU

// What photons carry of a light's radiance. Paths find the rest by chance.
INLINE Real photon_share(const Scene *scene, Vec radiance) {
    return greater(1.0f - scene->constants->caustics.least_radiance / peak(radiance), 0.0f);
}

// Whether all its lobes pass photons on. Other materials gather them, and only their smooth lobes
// do that.
INLINE Mask only_casts(const Material *material) {
    const Mask is_polished = (material->metallic > 0.9f) & (material->roughness < POLISHED_BELOW);
    const Mask is_glass = material->transmission * (1.0f - material->metallic) > 0.5f;
    return has_flag(material, MATERIAL_CASTS_CAUSTICS) &
           (HAS_PBR ? is_polished | is_glass : material->roughness < POLISHED_BELOW);
}

// The grid has no time, so what moves gathers nothing.
INLINE Mask can_gather(const Scene *scene, const Surface *surface, const Material *material,
                       Mask is_wanted) {
    Mask can = is_wanted & !only_casts(material);
    FOR_EACH_PATH (path, HAS_MOTION ? path_bits(can & (surface->group == SHAPE_SPHERE)) : 0) {
        const uint slot = PATH(surface->slot, path);
        can ^= mask_of((uint)any(sphere_at(scene, slot, 0.0f) != sphere_at(scene, slot, 1.0f))
                       << path);
    }
    return can;
}

INLINE Vec to_grid(const Scene *scene, Vec v) {
    const float4 *axes = scene->constants->caustics.axes;
    const Basis basis = {vec_of(axes[0]), vec_of(axes[1]), vec_of(axes[2])};
    return to_local(&basis, v);
}

INLINE float3 cube_center(float3 point, float side) {
    return (floor(point * (1.0f / side)) + 0.5f) * side;
}

// It goes by the cube's centre, so that all points in one cube agree.
INLINE float root_side(const Scene *scene, float3 point) {
    const float side = as_float(as_uint(1.1f * ROOT_SHARE * view_size(scene, point)) & 0x7F800000U);
    return side > ROOT_SHARE * view_size(scene, cube_center(point, side)) ? 0.5f * side : side;
}

// Flux is stored times the square of this, so that far cubes leave near ones their digits.
INLINE float flux_scale(const Scene *scene, float root) {
    return ROOT_SHARE * scene->constants->view.w / root;
}

// Where its search in the table starts, and what tells it from the others there.
INLINE uint2 cell_key(const Scene *scene, float3 point, float side, uint facing) {
    const uint3 place = as_uint3(convert_int3(floor(point * (1.0f / side))));
    const uint kind = as_uint(side) >> 20 | facing;
    uint2 key =
        place.x * (uint2)(0x9E3779B1U, 0x2C1B3C6DU) + place.y * (uint2)(0x85EBCA77U, 0x297A2D39U) +
        place.z * (uint2)(0xC2B2AE3DU, 0x68E31DA5U) + kind * (uint2)(0x27D4EB2FU, 0xB5297A4DU);
    HASH_STEPS(key);
    return (uint2)(key.x & (scene->constants->caustics.cell_count - 1), key.y | 1);
}

INLINE uint next_cell(const Scene *scene, uint index) {
    return (index + 1) & (scene->constants->caustics.cell_count - 1);
}

INLINE uint find_cell(const Scene *scene, global const PhotonCell *cells, uint2 key) {
    uint found = NO_CELL;
    for (int probe = 0; probe < MOST_PROBES && found == NO_CELL && cells[key.x].check; probe++) {
        found = cells[key.x].check == key.y ? key.x : NO_CELL;
        key.x = next_cell(scene, key.x);
    }
    return found;
}

// The flux that one count stands for, so that all of it fits a word.
INLINE float flux_unit(const Scene *scene, global const PhotonCell *cells) {
    global const uint *total = cells[scene->constants->caustics.cell_count].flux;
    return (total[0] * 0x1p-30f + total[1] * 4.0f) * scene->constants->caustics.flux_guess *
           0x1p-12f;
}

typedef struct {
    uint cell; // NO_CELL if no photon came
    float side, root;
} Cube;

INLINE Cube find_cube(const Scene *scene, float3 point, uint facing, uint levels) {
    const float root = root_side(scene, point);
    Cube cube = {NO_CELL, root, root};
    for (bool goes_on = true; goes_on; levels--) {
        cube.cell =
            find_cell(scene, scene->photon_cells, cell_key(scene, point, cube.side, facing));
        goes_on = levels > 0 && cube.cell != NO_CELL &&
                  scene->photon_cells[cube.cell].count >= scene->constants->caustics.split_count;
        cube.side *= goes_on ? 0.5f : 1.0f;
    }
    return cube;
}

// The integral of a step that is smoothed over `width`.
INLINE Real soft_ramp(Real x, Real width) {
    return 0.5f * square(within(x + 0.5f * width, 0.0f, width)) / width +
           greater(x - 0.5f * width, 0.0f);
}

// Of the plane with this normal, `offset` from the centre of a unit cube. It is the density of a
// sum of three uniform numbers.
INLINE Real section_area(Vec normal, Real offset) {
    const Vec n = vec(absolute(normal.x), absolute(normal.y), absolute(normal.z));
    const Real a = peak(n), least = lesser(lesser(n.x, n.y), n.z);
    const Real b = greater(n.x + n.y + n.z - a - least, 0.01f), c = greater(least, 0.001f);
    return lesser((soft_ramp(0.5f * (a + b) - absolute(offset), c) -
                   soft_ramp(0.5f * (a - b) - absolute(offset), c) -
                   soft_ramp(0.5f * (b - a) - absolute(offset), c)) /
                      (a * b),
                  1.0f / a);
}

// One of six, by the axis that `u` falls on when the normal's squares are laid end to end.
INLINE Uints facing_by_lot(Vec n, Real u) {
    const Mask is_x = u < square(n.x), is_y = u < square(n.x) + square(n.y);
    return (is_x   ? 0U
            : is_y ? 2U
                   : (Uints)4) +
           ((is_x   ? n.x
             : is_y ? n.y
                    : n.z) < 0.0f
                ? 1U
                : (Uints)0);
}

// That of its longest axis. `chance` is that of facing_by_lot to agree.
INLINE Uints main_facing(Vec n, Real *chance) {
    const Real longest = magnitude(n);
    const Vec axis =
        pick(absolute(n.x) == longest, vec(n.x, 0.0f, 0.0f),
             pick(absolute(n.y) == longest, vec(0.0f, n.y, 0.0f), vec(0.0f, 0.0f, n.z)));
    *chance = square(longest);
    return facing_by_lot(axis, 0.0f);
}

typedef struct {
    Vec irradiance;
    Vec direction; // of one photon, which stands for all
} Caustic;

// `u` moves the place within its plane, which smooths the cubes' edges.
NOINLINE Caustic gather_photons(const Scene *scene, const Surface *surface, Vec2 u, Mask is_direct,
                                Mask is_wanted) {
    const Vec normal = to_grid(scene, surface->normal);
    const Vec point = to_grid(scene, sub(surface->point, vec_of(scene->constants->view)));
    const Basis plane = basis_around(normal);
    const Vec shift = along(scale(plane.x, u.x - 0.5f), plane.y, u.y - 0.5f);
    Real chance, side = 1.0f;
    const Uints facing = main_facing(surface->normal, &chance);
    Uints cell = NO_CELL;
    Vec offset = grey(0.0f);
    FOR_EACH_PATH (path, path_bits(is_wanted)) {
        const uint levels =
            PATH(is_direct, path) ? PHOTON_LEVELS : scene->constants->caustics.indirect_levels;
        float3 place = path_vec(&point, path);
        place += path_vec(&shift, path) *
                 (levels ? find_cube(scene, place, PATH(facing, path), levels).side
                         : root_side(scene, place));
        const Cube cube = find_cube(scene, place, PATH(facing, path), levels);
        PATH(cell, path) = cube.cell;
        PATH(side, path) = cube.side * flux_scale(scene, cube.root);
        set_path_vec(&offset, path, (place - cube_center(place, cube.side)) / cube.side);
    }
    Caustic caustic = {0.0f};
    const Mask is_lit = cell != NO_CELL;
    if (!ANY(is_lit))
        return caustic;
    cell = is_lit ? cell : 0;
    const Real area = square(side) * greater(section_area(normal, vec_dot(offset, normal)), 1e-3f);
    const Vec flux = vec(to_real(LOAD_INTS(scene->photon_cells, cell, flux[0])),
                         to_real(LOAD_INTS(scene->photon_cells, cell, flux[1])),
                         to_real(LOAD_INTS(scene->photon_cells, cell, flux[2])));
    caustic.irradiance =
        scale(flux, is_lit ? flux_unit(scene, scene->photon_cells) / (area * chance) : 0.0f);
    const Uints bits = LOAD_UINTS(scene->photon_cells, cell, direction);
    const Vec2 place = {2.0f * byte_value(bits) - 1.0f, 2.0f * byte_value(bits >> 8) - 1.0f};
    caustic.direction = unit(from_octahedron(place));
    return caustic;
}
