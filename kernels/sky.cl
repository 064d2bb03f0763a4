// Light from far away: a gradient, of which a constant is a case, or the studio.

// A round lamp that fades from its middle to nothing at the angle whose cosine is `edge`.
INLINE float softbox(float3 direction, float3 axis, float edge) {
    const float inside = (dot3(direction, axis) - edge) * (1.0f / (1.0f - edge));
    return inside > 0.0f ? inside * inside * (3.0f - 2.0f * inside) : 0.0f;
}

// A dim room with a warm key lamp, a cool fill and a rim light. The camera sees a plain backdrop in
// their place, so that no view has a lamp behind the subject.
INLINE float3 studio_radiance(const PackedSky *sky, float3 d, bool is_seen_directly) {
    if (is_seen_directly)
        return (float3)(0.80f, 0.82f, 0.86f) * (1.0f + 0.15f * d.y);
    const float3 turned = (float3)(sky->rotate_cos * d.x - sky->rotate_sin * d.z, d.y,
                                   sky->rotate_sin * d.x + sky->rotate_cos * d.z);
    return (float3)(0.34f, 0.35f, 0.37f) * (1.0f + 0.2f * d.y) +
           (float3)(5.2f, 5.0f, 4.7f) * softbox(turned, (float3)(-0.28f, 0.768f, 0.576f), 0.80f) +
           (float3)(0.9f, 1.0f, 1.1f) * softbox(turned, (float3)(0.96f, 0.168f, 0.224f), 0.70f) +
           (float3)(2.0f, 2.0f, 2.0f) * softbox(turned, (float3)(-0.36f, 0.48f, -0.8f), 0.80f);
}

INLINE float3 sky_radiance(const PackedSky *sky, float3 direction, bool is_seen_directly) {
    if (sky->kind == SKY_STUDIO)
        return sky->strength * studio_radiance(sky, direction, is_seen_directly);
    const float up = 0.5f * direction.y + 0.5f;
    return sky->strength * (sky->bottom.xyz + up * (sky->top.xyz - sky->bottom.xyz));
}
