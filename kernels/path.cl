// A light path from the camera, as a state that one function advances by a segment.

typedef struct {
    Ray ray;
    Sampler sampler;
    float3 throughput;
    float3 radiance;
    uint segments;
} Path;

INLINE Path path_start(const Scene *scene, uint pixel, uint sample) {
    Path path;
    path.sampler = sampler_start(scene->constants->seed, pixel, sample);
    path.ray = camera_sample(&scene->constants->camera, pixel, &path.sampler);
    path.throughput = 1.0f;
    path.radiance = 0.0f;
    path.segments = 0;
    return path;
}

// Returns whether the path goes on.
INLINE bool path_step(const Scene *scene, Path *path) {
    const Hit hit = scene_intersect(scene, &path->ray);
    const float3 out = -path->ray.direction;
    path->segments++;
    if (hit.slot == NO_SLOT) {
        path->radiance +=
            path->throughput * sky_radiance(&scene->constants->sky, -out, path->segments == 1);
        return false;
    }

    const PackedMaterial material = scene->materials[scene_slot(scene, hit.slot).material];
    if (material.kind == BSDF_LIGHT) {
        if (hit.is_front)
            path->radiance += path->throughput * material.color.xyz;
        return false;
    }
    if (path->segments == scene->constants->max_depth)
        return false;

    const Surface surface = scene_surface(scene, &path->ray, &hit);
    const float4 u = sampler_draw(&path->sampler, CAMERA_SETS + path->segments);
    float3 in, weight = material.color.xyz;
    if (material.kind == BSDF_DIFFUSE) {
        in = diffuse_sample(surface.normal, u.xy);
    } else if (material.kind == BSDF_METAL) {
        weight = metal_sample(scene, weight, material.roughness, surface.normal, out, u.xy, &in);
    } else {
        const float eta = hit.is_front ? material.ior : 1.0f / material.ior;
        weight = glass_sample(weight, eta, surface.normal, out, u.z, &in);
    }
    path->throughput *= weight;
    path->ray.origin = surface.point;
    path->ray.direction = in;
    path->ray.start = 0.0f;
    return max_component(path->throughput) > 0.0f;
}
