// Light that has come through glass or off mirrors, from lights too small to be found by chance.
// Photons (entry_photons.cl) add their flux to the cubes of a hashed grid, and a cube that gets
// many is halved. A surface takes the flux of one cube, over the area that its plane has in there.
// Each set of samples has new photons, a grid that is turned anew, and smaller cubes than the last.

// The largest cubes are this share of the view.
#define ROOT_SHARE (1.0f / 6)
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
    return has_flag(material, MATERIAL_CASTS_CAUSTICS) & !is_translucent(material) &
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

// The number of the cube that holds `x`, along one axis.
INLINE Ints cube_index(Real x, Real per_side) {
    const Ints whole = to_ints(x * per_side);
    return to_real(whole) > x * per_side ? whole - 1 : whole;
}

INLINE Vec cube_center(Vec point, Real side) {
    const Real per_side = 1.0f / side;
    return along(grey(0.5f * side),
                 vec(to_real(cube_index(point.x, per_side)), to_real(cube_index(point.y, per_side)),
                     to_real(cube_index(point.z, per_side))),
                 side);
}

// It goes by the cube's centre, so that all points in one cube agree.
INLINE Real root_side(const Scene *scene, Vec point) {
    const Real side = as_real(as_uints(1.25f * ROOT_SHARE * view_size(scene, point)) & 0x7F800000U);
    return side > ROOT_SHARE * view_size(scene, cube_center(point, side)) ? 0.5f * side : side;
}

// Flux is stored times the square of this, so that far cubes leave near ones their digits.
INLINE Real flux_scale(const Scene *scene, Real root) {
    return ROOT_SHARE * scene->constants->view.w / root;
}

typedef struct {
    Uints start; // of its search in the table
    Uints check; // tells it from the others there
} CellKey;

INLINE CellKey cell_key(const Scene *scene, Vec point, Real side, Uints facing) {
    const Real per_side = as_real(0x7F000000U - as_uints(side));
    const Uints x = as_uints(cube_index(point.x, per_side)),
                y = as_uints(cube_index(point.y, per_side)),
                z = as_uints(cube_index(point.z, per_side));
    // A cube's numbers take 15 bits each, so these two words name it.
    const Uints first = x + (y << 16), second = z + (as_uints(side) >> 4 | facing << 16);
    const Uints mixed = hash(first + second * 0x9E3779B1U);
    const CellKey key = {mixed & (scene->constants->caustics.cell_count - 1),
                         (first * 0x85EBCA77U ^ second * 0xC2B2AE3DU ^ mixed >> 9) | 1};
    return key;
}

INLINE uint next_cell(const Scene *scene, uint index) {
    return (index + 1) & (scene->constants->caustics.cell_count - 1);
}

typedef struct {
    Uints cell; // NO_CELL if no photon came
    Mask is_full;
} Found;

// Most searches end at their first place, which all paths look at together.
INLINE Found find_cell(const Scene *scene, global const PhotonCell *cells, CellKey key,
                       Mask is_wanted) {
    Uints index = is_wanted ? key.start : 0, check = LOAD_UINTS(cells, index, check),
          count = LOAD_UINTS(cells, index, count);
    FOR_EACH_PATH (path, path_bits(is_wanted & (check != 0) & (check != key.check))) {
        uint place = PATH(index, path);
        for (int probe = 1; probe < MOST_PROBES && cells[place].check &&
                            cells[place].check != PATH(key.check, path);
             probe++)
            place = next_cell(scene, place);
        PATH(index, path) = place;
        PATH(check, path) = cells[place].check;
        PATH(count, path) = cells[place].count;
    }
    const Mask is_there = is_wanted & (check == key.check);
    const Found found = {is_there ? index : NO_CELL,
                         is_there & (count >= scene->constants->caustics.split_count)};
    return found;
}

// The flux that one count stands for, so that all of it fits a word.
INLINE float flux_unit(const Scene *scene, global const PhotonCell *cells) {
    global const uint *total = cells[scene->constants->caustics.cell_count].flux;
    return (total[0] * 0x1p-30f + total[1] * 4.0f) * scene->constants->caustics.flux_guess *
           0x1p-12f;
}

typedef struct {
    Uints cell;
    Real side, root;
} Cube;

// The smallest that holds the point, after at most `levels` halvings.
NOINLINE Cube find_cube(const Scene *scene, const Vec *point, Uints facing, Uints levels,
                        Mask is_wanted) {
    const Real root = root_side(scene, *point);
    Cube cube = {NO_CELL, root, root};
    for (uint level = 0; ANY(is_wanted); level++) {
        const Found found = find_cell(scene, scene->photon_cells,
                                      cell_key(scene, *point, cube.side, facing), is_wanted);
        cube.cell = is_wanted ? found.cell : cube.cell;
        is_wanted = found.is_full & (level < levels);
        cube.side = is_wanted ? 0.5f * cube.side : cube.side;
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

INLINE Real area_in_cube(Vec normal, Vec point, Real side) {
    return section_area(normal, vec_dot(sub(point, cube_center(point, side)), normal) / side);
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

// On the side of `normal`. Where the cubes are seen, `u` moves the place within its plane, which
// smooths their edges.
NOINLINE Caustic gather_photons(const Scene *scene, const Surface *surface, const Vec *normal,
                                Vec2 u, Mask is_direct, Mask is_wanted) {
    Vec place = to_grid(scene, sub(surface->point, vec_of(scene->constants->view)));
    Real chance;
    const Uints facing = main_facing(*normal, &chance);
    const Uints levels =
        is_direct ? PHOTON_LEVELS : (Uints)scene->constants->caustics.indirect_levels;
    Cube cube = find_cube(scene, &place, facing, levels, is_wanted);
    if (ANY(is_direct)) {
        const Basis plane = basis_around(to_grid(scene, *normal));
        const Vec shifted =
            along(place, along(scale(plane.x, u.x - 0.5f), plane.y, u.y - 0.5f), cube.side);
        const Cube other = find_cube(scene, &shifted, facing, levels, is_direct);
        // Much smaller cubes hold something bright, which would get a halo. A sliver is noisy.
        const Mask moves = is_direct & (4.0f * other.side > cube.side) &
                           (area_in_cube(plane.z, shifted, other.side) > 0.15f);
        place = pick(moves, shifted, place);
        cube.cell = moves ? other.cell : cube.cell;
        cube.side = moves ? other.side : cube.side;
        cube.root = moves ? other.root : cube.root;
    }
    Caustic caustic = {0.0f};
    const Mask is_lit = cube.cell != NO_CELL;
    if (!ANY(is_lit))
        return caustic;
    const Uints cell = is_lit ? cube.cell : 0;
    const Real area = square(cube.side * flux_scale(scene, cube.root)) *
                      greater(area_in_cube(to_grid(scene, *normal), place, cube.side), 0.02f);
    const Vec flux = vec(to_real(LOAD_INTS(scene->photon_cells, cell, flux[0])),
                         to_real(LOAD_INTS(scene->photon_cells, cell, flux[1])),
                         to_real(LOAD_INTS(scene->photon_cells, cell, flux[2])));
    caustic.irradiance =
        scale(flux, is_lit ? flux_unit(scene, scene->photon_cells) / (area * chance) : 0.0f);
    const Uints bits = LOAD_UINTS(scene->photon_cells, cell, direction);
    const Vec2 from = {2.0f * byte_value(bits) - 1.0f, 2.0f * byte_value(bits >> 8) - 1.0f};
    caustic.direction = unit(from_octahedron(from));
    return caustic;
}
