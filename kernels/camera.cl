// Rays of the pinhole, thin-lens and orthographic cameras, which PackedCamera describes alike.

INLINE float2 pixel_corner(uint pixel) {
    return (float2)((float)(pixel & 0xFFFF), (float)(pixel >> 16));
}

// `position` is in pixels from the top left, and `lens` on the unit disc. The direction's forward
// component is 1, so distance along the ray is depth.
INLINE Ray camera_ray(const PackedCamera *camera, float2 position, float2 lens, float time) {
    const float x = position.x - camera->half_width, y = position.y - camera->half_height;
    const float4 origin = camera->origin + x * camera->origin_x + y * camera->origin_y +
                          lens.x * camera->origin_u + lens.y * camera->origin_v;
    const float4 direction = camera->direction + x * camera->direction_x + y * camera->direction_y +
                             lens.x * camera->direction_u + lens.y * camera->direction_v;
    const Ray ray = {origin.xyz, direction.xyz, time, -camera->advance};
    return ray;
}

// Uses the sampler's first CAMERA_SETS sets. The direction has unit length.
#define CAMERA_SETS 2
INLINE Ray camera_sample(const PackedCamera *camera, uint pixel, const Sampler *sampler) {
    const float4 u = sampler_draw(sampler, 0);
    const float2 lens = camera->has_lens ? circle_point(u.w) * sqrt(u.z) : (float2)0.0f;
    const float time = HAS_MOTION ? sampler_draw(sampler, 1).x : 0.0f;
    Ray ray = camera_ray(camera, pixel_corner(pixel) + u.xy, lens, time);
    const float length = sqrt(dot3(ray.direction, ray.direction));
    ray.direction *= 1.0f / length;
    ray.start *= length;
    return ray;
}
