// Rays of the pinhole, thin-lens and orthographic cameras, which PackedCamera describes alike.

INLINE Vec camera_sum(float4 middle, float4 per_x, float4 per_y, Real x, Real y) {
    return along(along(vec_of(middle), vec_of(per_x), x), vec_of(per_y), y);
}

// `offset` is within the pixel, and `lens` on the unit disc. The direction's forward component is
// 1, so distance along the ray is depth.
INLINE Rays camera_rays(const PackedCamera *camera, Uints pixel, Vec2 offset, Vec2 lens) {
    const Real x = to_real(as_ints(pixel & 0xFFFF)) - camera->middle_x + offset.x;
    const Real y = to_real(as_ints(pixel >> 16)) - camera->middle_y + offset.y;
    Rays rays = {camera_sum(camera->origin, camera->origin_x, camera->origin_y, x, y),
                 camera_sum(camera->direction, camera->direction_x, camera->direction_y, x, y),
                 0.0f, -camera->advance, SALT_FROM_CAMERA};
    if (camera->has_lens) {
        rays.origin =
            add(rays.origin, camera_sum(0.0f, camera->origin_u, camera->origin_v, lens.x, lens.y));
        rays.direction = add(rays.direction, camera_sum(0.0f, camera->direction_u,
                                                        camera->direction_v, lens.x, lens.y));
    }
    return rays;
}

// Uses the sampler's sets 0 and 1. The direction has unit length.
INLINE Rays camera_sample(const Scene *scene, Uints pixel, const Sampler *sampler) {
    const PackedCamera *camera = &scene->constants->camera;
    Vec2 lens = {0.0f, 0.0f};
    if (camera->has_lens) {
        const Vec2 u = sampler_pair(sampler, 1);
        lens = circle_point(u.y);
        lens.x *= sqrt(u.x);
        lens.y *= sqrt(u.x);
    }
    Rays rays = camera_rays(camera, pixel, sampler_pair(sampler, 0), lens);
    const Real length = sqrt(vec_dot(rays.direction, rays.direction));
    rays.direction = scale(rays.direction, 1.0f / length);
    rays.start *= length;
    rays.salt = sampler_salt(sampler, 0) | SALT_FROM_CAMERA;
    if (HAS_MOTION)
        rays.time = sampler_number(sampler, 0);
    return rays;
}

INLINE Real coordinate_along(Vec v, float4 axis) {
    return vec_dot(v, vec_of(axis / dot3(axis.xyz, axis.xyz)));
}

// Where in the image a ray came from, if the camera has no lens.
INLINE Vec2 camera_pixel(const PackedCamera *camera, const Rays *rays) {
    const bool has_perspective = dot3(camera->direction_x.xyz, camera->direction_x.xyz) > 0.0f;
    const Vec offset =
        has_perspective
            ? scale(rays->direction, 1.0f / vec_dot(rays->direction, vec_of(camera->direction)))
            : sub(rays->origin, vec_of(camera->origin));
    const Vec2 pixel = {
        coordinate_along(offset, has_perspective ? camera->direction_x : camera->origin_x) +
            camera->middle_x,
        coordinate_along(offset, has_perspective ? camera->direction_y : camera->origin_y) +
            camera->middle_y};
    return pixel;
}

// The far plane ends the camera's rays, and no others.
INLINE Real ray_limit(const Scene *scene, const Rays *rays) {
    const PackedCamera *camera = &scene->constants->camera;
    if (!(camera->far < FAR_AWAY))
        return FAR_AWAY;
    return (rays->salt & SALT_FROM_CAMERA) != 0
               ? camera->far / vec_dot(rays->direction, vec_of(camera->direction))
               : FAR_AWAY;
}
