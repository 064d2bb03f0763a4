#include "import/assimp/fbx_objects.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    double *values;
    size_t count;
} Property;

// The list ends with one that has no name. Those that the object lacks stay as they are.
static void read_properties(FbxFile *file, FbxRecord object, const Property *wanted) {
    FbxRecord list = fbx_child(file, object, "Properties70");
    for (FbxRecord entry; fbx_next(file, &list, &entry);) {
        const Span name = fbx_text(file, &entry);
        for (int skipped = 0; skipped < 3; skipped++)
            fbx_text(file, &entry);
        for (const Property *p = wanted; p->name; p++) {
            for (size_t i = 0; i < count_max(p->count, 1) && span_is(name, p->name); i++) {
                const double value = fbx_number(file, &entry);
                p->values[i] = isfinite(value) ? value : p->values[i];
            }
        }
    }
}

#define READ_PROPERTIES(file, object, ...)                                                         \
    read_properties(file, object, (const Property[]){__VA_ARGS__, {NULL}})

static FbxNode read_node(FbxFile *file, FbxRecord record, FbxNode node) {
    READ_PROPERTIES(
        file, record, {"Lcl Translation", node.translation, 3}, {"Lcl Rotation", node.rotation, 3},
        {"Lcl Scaling", node.scaling, 3}, {"RotationOffset", node.rotation_offset, 3},
        {"RotationPivot", node.rotation_pivot, 3}, {"PreRotation", node.pre_rotation, 3},
        {"PostRotation", node.post_rotation, 3}, {"ScalingOffset", node.scaling_offset, 3},
        {"ScalingPivot", node.scaling_pivot, 3}, {"RotationOrder", &node.rotation_order},
        {"InheritType", &node.inherit_type}, {"Visibility", &node.visibility},
        {"Show", &node.shows}, {"Visibility Inheritance", &node.inherits_visibility});
    return node;
}

static FbxCamera read_camera(FbxFile *file, FbxRecord record, FbxCamera camera) {
    READ_PROPERTIES(file, record, {"CameraProjectionType", &camera.projection},
                    {"OrthoZoom", &camera.ortho_zoom}, {"ApertureMode", &camera.aperture_mode},
                    {"GateFit", &camera.gate_fit}, {"FieldOfView", &camera.fov},
                    {"FieldOfViewY", &camera.fov_y}, {"FocalLength", &camera.focal_length},
                    {"FilmWidth", &camera.film_width}, {"FilmHeight", &camera.film_height},
                    {"AspectWidth", &camera.aspect_width}, {"AspectHeight", &camera.aspect_height},
                    {"NearPlane", &camera.near}, {"FarPlane", &camera.far});
    return camera;
}

static FbxLight read_light(FbxFile *file, FbxRecord record, FbxLight light) {
    READ_PROPERTIES(file, record, {"LightType", &light.type}, {"CastLight", &light.is_on},
                    {"Color", light.color, 3}, {"Intensity", &light.intensity},
                    {"InnerAngle", &light.inner_angle}, {"OuterAngle", &light.outer_angle});
    return light;
}

// What objects start from.
typedef struct {
    FbxNode node;
    FbxCamera camera;
    FbxLight light;
} Templates;

static Templates read_templates(FbxFile *file, FbxRecord top) {
    Templates usual = {
        {span_of(""), FBX_NONE, FBX_NONE, FBX_NONE, FBX_NONE, FBX_NONE, FBX_NONE, FBX_NONE,
         FBX_NONE, .scaling = {1, 1, 1}, .visibility = 1, .shows = 1, .inherits_visibility = 1},
        {span_of(""), NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN},
        {0, 1, {1, 1, 1}, 100, 0, 45}};
    FbxRecord definitions = fbx_child(file, top, "Definitions");
    for (FbxRecord type; fbx_next(file, &definitions, &type);) {
        FbxRecord given = fbx_child(file, type, "PropertyTemplate");
        const Span name = fbx_text(file, &given);
        if (span_ends_with(name, "FbxNode"))
            usual.node = read_node(file, given, usual.node);
        if (span_ends_with(name, "FbxCamera"))
            usual.camera = read_camera(file, given, usual.camera);
        if (span_ends_with(name, "FbxLight"))
            usual.light = read_light(file, given, usual.light);
    }
    return usual;
}

static FbxGeometry read_geometry(FbxFile *file, FbxRecord record) {
    const FbxRecord layer = fbx_child(file, record, "LayerElementNormal");
    if (!span_starts_with(fbx_text_of(file, layer, "MappingInformationType"), "ByVert") ||
        !span_is(fbx_text_of(file, layer, "ReferenceInformationType"), "IndexToDirect"))
        return (FbxGeometry){0};
    return (FbxGeometry){
        fbx_numbers_of(file, record, "PolygonVertexIndex"), fbx_numbers_of(file, layer, "Normals"),
        fbx_numbers_of(file, layer, "NormalsIndex"),
        fbx_numbers_of(file, fbx_child(file, record, "LayerElementMaterial"), "Materials")};
}

static FbxCluster read_cluster(FbxFile *file, FbxRecord record) {
    const FbxNumbers matrix = fbx_numbers_of(file, record, "Transform");
    FbxCluster cluster = {FBX_NONE, FBX_NONE, matrix.count == COUNT_OF(cluster.matrix)};
    if (cluster.has_matrix)
        memcpy(cluster.matrix, matrix.items, sizeof cluster.matrix);
    free(matrix.items);
    return cluster;
}

static FbxMorph read_morph(FbxFile *file, FbxRecord record, Span name) {
    const double percent = fbx_number_of(file, record, "DeformPercent");
    FbxMorph morph = {name, FBX_NONE, 0, isfinite(percent) ? percent : 0,
                      fbx_numbers_of(file, record, "FullWeights")};
    READ_PROPERTIES(file, record, {"DeformPercent", &morph.percent});
    return morph;
}

static FbxTake read_take(FbxScan *scan, FbxRecord record, Span name) {
    double start = 0;
    double stop = 0;
    READ_PROPERTIES(&scan->file, record, {"LocalStart", &start}, {"LocalStop", &stop});
    return (FbxTake){name, start / scan->ticks_per_second, stop / scan->ticks_per_second};
}

static FbxTrack read_track(FbxFile *file, FbxRecord record) {
    FbxTrack track = {
        FBX_NONE, FBX_NONE, FBX_NONE, span_of(""), {FBX_NONE, FBX_NONE, FBX_NONE}, {NAN, NAN, NAN}};
    READ_PROPERTIES(file, record, {"d|X", &track.values[0]}, {"d|Y", &track.values[1]},
                    {"d|Z", &track.values[2]}, {"d|DeformPercent", &track.values[0]},
                    {"d|Visibility", &track.values[0]});
    return track;
}

static void read_texture(FbxScan *scan, FbxRecord record) {
    FbxFile *file = &scan->file;
    double clamps[2] = {0, 0};
    READ_PROPERTIES(file, record, {"WrapModeU", &clamps[0]}, {"WrapModeV", &clamps[1]});
    for (int axis = 0; axis < 2; axis++) {
        if (clamps[axis] == 1)
            (void)FBX_PUSH(file, &scan->extras->clamped_textures[axis],
                           fbx_text_of(file, record, "RelativeFilename"));
    }
}

// Text files have "Class::name", and binary ones "name\0\1Class".
static Span without_class(const FbxFile *file, Span name) {
    if (!file->is_text)
        return span_next_field(&name, '\0');
    return span_after(name, "::").start ? span_after(name, "::") : name;
}

// The item is made only once there is room for it, so that it cannot leak.
#define ADD(list, kind, item)                                                                      \
    (*index = (uint32_t)extras->list.count,                                                        \
     FBX_PUSH(file, &extras->list, item) ? (kind) : FBX_OTHER)

static FbxKind read_object(FbxScan *scan, Templates usual, FbxRecord record, Span name,
                           uint32_t *index) {
    FbxFile *file = &scan->file;
    FbxExtras *extras = scan->extras;
    const Span type = fbx_text(file, &record);
    usual.node.name = usual.camera.name = name;
    usual.node.is_lod_group = span_is(type, "LodGroup");
    if (span_is(record.name, "Model"))
        return ADD(nodes, FBX_NODE, read_node(file, record, usual.node));
    if (span_is(record.name, "NodeAttribute") && span_is(type, "Camera"))
        return ADD(cameras, FBX_CAMERA, read_camera(file, record, usual.camera));
    if (span_is(record.name, "NodeAttribute") && span_is(type, "Light"))
        return ADD(lights, FBX_LIGHT, read_light(file, record, usual.light));
    if (span_is(record.name, "Material"))
        return FBX_MATERIAL;
    if (span_is(record.name, "Geometry") && span_is(type, "Mesh"))
        return ADD(geometries, FBX_GEOMETRY, read_geometry(file, record));
    if (span_is(record.name, "Geometry") && span_is(type, "Shape"))
        return FBX_SHAPE;
    if (span_is(record.name, "Deformer") && span_is(type, "Cluster"))
        return ADD(clusters, FBX_CLUSTER, read_cluster(file, record));
    if (span_is(record.name, "Deformer") && span_is(type, "BlendShapeChannel"))
        return ADD(morphs, FBX_MORPH, read_morph(file, record, name));
    if (span_is(record.name, "Deformer"))
        return FBX_DEFORMER;
    if (span_is(record.name, "AnimationStack"))
        return ADD(takes, FBX_TAKE, read_take(scan, record, name));
    if (span_is(record.name, "AnimationLayer"))
        return FBX_LAYER;
    if (span_is(record.name, "AnimationCurveNode"))
        return ADD(tracks, FBX_TRACK, read_track(file, record));
    if (span_is(record.name, "AnimationCurve"))
        return ADD(curves, FBX_CURVE, fbx_read_curve(file, record, scan->ticks_per_second));
    if (span_is(record.name, "Texture"))
        read_texture(scan, record);
    return FBX_OTHER;
}

static void read_settings(FbxScan *scan, FbxRecord top) {
    enum { USUAL_TIME_CODE = 127 };
    FbxFile *file = &scan->file;
    FbxExtras *extras = scan->extras;
    const FbxRecord header = fbx_child(file, top, "FBXHeaderExtension");
    const double version = fbx_number_of(file, header, "FBXVersion");
    extras->version = version > 0 && version < UINT16_MAX ? (uint32_t)version : file->version;
    extras->creator = fbx_text_of(file, header, "Creator");
    const double code = fbx_number_of(file, fbx_child(file, header, "OtherFlags"), "TCDefinition");
    scan->ticks_per_second = isnan(code) || code == USUAL_TIME_CODE ? 46186158000.0 : 141120000.0;
    READ_PROPERTIES(file, fbx_child(file, top, "GlobalSettings"), {"UpAxis", &extras->up_axis},
                    {"UpAxisSign", &extras->up_sign}, {"UnitScaleFactor", &extras->centimetres});
}

void fbx_read_objects(FbxScan *scan, FbxRecord top) {
    FbxFile *file = &scan->file;
    read_settings(scan, top);
    const Templates usual = read_templates(file, top);
    if (!FBX_PUSH(file, &scan->extras->nodes, usual.node) ||
        !FBX_PUSH(file, &scan->objects, ((FbxObject){0, FBX_NODE})))
        return;
    FbxRecord list = fbx_child(file, top, "Objects");
    for (FbxRecord record; fbx_next(file, &list, &record);) {
        FbxObject object = {fbx_id(file, &record), .index = FBX_NONE};
        object.name = without_class(file, fbx_text(file, &record));
        object.kind = read_object(scan, usual, record, object.name, &object.index);
        if (object.kind != FBX_OTHER && object.id != 0)
            (void)FBX_PUSH(file, &scan->objects, object);
    }
}
