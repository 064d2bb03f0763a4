#include "import/foreign_formats.h"

#include "base/path.h"

#define THROUGH_BLENDER(import)                                                                    \
    "convert it with: blender -b --python-expr \"import bpy; "                                     \
    "bpy.ops.wm.read_homefile(use_empty=True); bpy.ops.wm." import "(filepath='IN'); "             \
    "bpy.ops.export_scene.gltf(filepath='OUT.glb')\""
#define THROUGH_GMSH "convert it with: gmsh IN -2 -clcurv 40 -o OUT.stl"

static const struct {
    const char *extensions, *name, *advice;
} foreign_formats[] = {
    {"usd usda usdc usdz", "USD", THROUGH_BLENDER("usd_import")},
    {"abc", "Alembic", THROUGH_BLENDER("alembic_import")},
    {"step stp", "STEP", THROUGH_GMSH},
    {"iges igs", "IGES", THROUGH_GMSH},
    {"brep", "Open CASCADE's BREP", THROUGH_GMSH},
    {"drc", "a bare Draco stream", "convert it with: draco_decoder -i IN -o OUT.ply"},
    {"3dm c4d catpart dwg f3d fcstd iam ipt ma max mb skp sldasm sldprt x_b x_t",
     "a modelling program's own format", "export it from that program as glTF, OBJ or STL"},
};

bool refuse_foreign_format(const char *path, Error *error) {
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        if (span_is_among(path_extension(path), foreign_formats[i].extensions))
            return FAIL(error, ERROR_INPUT, "%s: cltrace does not read %s; %s", path,
                        foreign_formats[i].name, foreign_formats[i].advice);
    }
    return true;
}
