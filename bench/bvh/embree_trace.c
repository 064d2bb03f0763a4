#include "embree_trace.h"

#include "embree_scene.h"

static void trace_one(RTCScene scene, bool stops_at_any, RayArrays rays, size_t i, HitArrays hits) {
    const float *o = rays.origins[i];
    const float *d = rays.directions[i];
    struct RTCRayHit found = embree_query(vec3(o[0], o[1], o[2]), vec3(d[0], d[1], d[2]));
    if (stops_at_any)
        rtcOccluded1(scene, &found.ray, NULL);
    else
        rtcIntersect1(scene, &found, NULL);
    hits.distances[i] = found.ray.tfar;
    hits.ids[i] = found.ray.tfar < INFINITY;
}

// Embree has a type and two calls for each width.
#define DEFINE_PACKET(N)                                                                           \
    static void trace_##N(RTCScene scene, enum RTCRayQueryFlags flags, bool stops_at_any,          \
                          RayArrays rays, size_t first, HitArrays hits) {                          \
        struct RTCRayHit##N found;                                                                 \
        _Alignas(64) int valid[N];                                                                 \
        for (size_t i = 0; i < (N); i++) {                                                         \
            found.ray.org_x[i] = rays.origins[first + i][0];                                       \
            found.ray.org_y[i] = rays.origins[first + i][1];                                       \
            found.ray.org_z[i] = rays.origins[first + i][2];                                       \
            found.ray.dir_x[i] = rays.directions[first + i][0];                                    \
            found.ray.dir_y[i] = rays.directions[first + i][1];                                    \
            found.ray.dir_z[i] = rays.directions[first + i][2];                                    \
            found.ray.tnear[i] = found.ray.time[i] = 0;                                            \
            found.ray.tfar[i] = INFINITY;                                                          \
            found.ray.mask[i] = found.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;                     \
            found.ray.flags[i] = 0;                                                                \
            valid[i] = -1;                                                                         \
        }                                                                                          \
        const enum RTCFeatureFlags all = RTC_FEATURE_FLAG_ALL;                                     \
        if (stops_at_any)                                                                          \
            rtcOccluded##N(valid, scene, &found.ray, &(struct RTCOccludedArguments){flags, all});  \
        else                                                                                       \
            rtcIntersect##N(valid, scene, &found, &(struct RTCIntersectArguments){flags, all});    \
        for (size_t i = 0; i < (N); i++) {                                                         \
            hits.distances[first + i] = found.ray.tfar[i];                                         \
            hits.ids[first + i] = found.ray.tfar[i] < INFINITY;                                    \
        }                                                                                          \
    }
DEFINE_PACKET(8)
DEFINE_PACKET(16)

void embree_trace(RTCScene scene, EmbreeCall call, bool stops_at_any, RayArrays rays,
                  HitArrays hits) {
    const enum RTCRayQueryFlags flags =
        call.is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
#pragma omp parallel for schedule(dynamic, 256 / call.width)
    for (size_t i = 0; i < rays.count; i += (size_t)call.width) {
        if (call.width == 1)
            trace_one(scene, stops_at_any, rays, i, hits);
        else
            (call.width == 8 ? trace_8 : trace_16)(scene, flags, stops_at_any, rays, i, hits);
    }
}
