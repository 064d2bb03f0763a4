// One table gives each option its name, its reader, its place in Options and its line of help.
#include "cli/options.h"

#include "cli/values.h"

#include <string.h>

typedef enum {
    HEADING,
    FLAG,
    TEXT,
    COUNT, // from 1, in 32 bits
    INDEX, // from 0, in 64 bits
    NUMBER,
    SPAN,
    VECTOR,
    RESOLUTION,
    CHOICE,         // the first name is the enum's 0
    CHOICE_OR_AUTO, // the first name is the enum's 1
    RANGE,
    SLICE,
    COPIES,
    FRAMES,
    PASSES,
} Kind;

typedef struct {
    Kind kind;
    const char *name, *alias;
    const char *value; // as the help shows it
    size_t offset;
    const char *help;
} Option;

#define AT(field) offsetof(Options, field)
#define SETTING(field) AT(settings.field)

static const Option table[] = {
    {HEADING, .help = "Output"},
    {TEXT, "--output", "-o", "FILE", AT(output), ".png .jpg .ppm .exr .pfm, or - (out.png)"},
    {RESOLUTION, "--resolution", NULL, "WxH", SETTING(width), "in pixels (800x600)"},
    {COUNT, "--samples", "--spp", "N", SETTING(samples), "for each pixel (64)"},
    {COUNT, "--max-depth", NULL, "N", SETTING(max_depth), "most segments in a path (50)"},
    {INDEX, "--seed", NULL, "N", SETTING(seed), "of the random numbers (0)"},
    {CHOICE_OR_AUTO, "--tonemap", NULL, "none|neutral|agx", SETTING(tonemap), "for 8-bit formats"},
    {NUMBER, "--exposure", NULL, "STOPS", SETTING(exposure), "for 8-bit formats (0)"},
    {FLAG, "--transparent", NULL, NULL, SETTING(transparent), "no background; for .png and .exr"},
    {PASSES, "--passes", NULL, "depth,id", SETTING(passes), "also write NAME.PASS.pfm"},
    {TEXT, "--stats", NULL, "FILE", AT(stats), "write counts and times as JSON"},

    {HEADING, .help = "Camera"},
    {VECTOR, "--from", NULL, "X,Y,Z", SETTING(from), "where it stands"},
    {VECTOR, "--at", NULL, "X,Y,Z", SETTING(at), "what it looks at"},
    {VECTOR, "--up", NULL, "X,Y,Z", SETTING(up), "which way is up (0,1,0)"},
    {NUMBER, "--fov", NULL, "DEGREES", SETTING(fov), "vertical field of view (35)"},
    {CHOICE_OR_AUTO, "--view", NULL, "front|back|left|right|top|bottom|iso", SETTING(view),
     "frame the scene from that side"},
    {TEXT, "--camera", NULL, "NAME", SETTING(camera), "one of the file's own"},
    {CHOICE_OR_AUTO, "--up-axis", NULL, "x|y|z", SETTING(up_axis), "of the model (by its format)"},
    {FLAG, "--orthographic", NULL, NULL, SETTING(orthographic), "no perspective"},
    {NUMBER, "--margin", NULL, "SHARE", SETTING(margin), "free on each side when framed (0.05)"},
    {NUMBER, "--aperture", NULL, "DIAMETER", SETTING(aperture), "of the lens (0)"},
    {NUMBER, "--focus", NULL, "DISTANCE", SETTING(focus), "to the sharp plane"},
    {SPAN, "--shutter", NULL, "OPEN:CLOSE", SETTING(shutter), "0:0 holds everything still (0:1)"},

    {HEADING, .help = "Light"},
    {TEXT, "--env", NULL, "FILE|studio|none", AT(env_file), "the environment: .hdr, .exr or .pfm"},
    {NUMBER, "--env-strength", NULL, "X", SETTING(env_strength), "scales it (1)"},
    {NUMBER, "--env-rotate", NULL, "DEGREES", SETTING(env_rotate), "turns it about the up axis"},
    {NUMBER, "--clamp", NULL, "X", SETTING(clamp), "limits indirect light; adds bias (off)"},

    {HEADING, .help = "Models"},
    {FLAG, "--no-floor", NULL, NULL, SETTING(no_floor), "no shadow under the model"},
    {FLAG, "--no-file-lights", NULL, NULL, AT(load.ignore_file_lights),
     "use the studio, whatever the file has"},
    {VECTOR, "--color", NULL, "R,G,B", AT(load.color), "where the file gives none; 0 to 1"},
    {TEXT, "--asset-root", NULL, "DIR", AT(load.asset_root), "no file outside it is opened"},

    {HEADING, .help = "Particles"},
    {NUMBER, "--radius", NULL, "R", AT(load.radius), "of every particle (by element)"},
    {INDEX, "--frame", NULL, "N", AT(load.frame), "of a trajectory, from 0"},
    {FRAMES, "--frames", NULL, "A:B|all", 0, "A to B-1, numbered at the #### of -o"},
    {TEXT, "--color-by", NULL, "COLUMN", AT(load.color_by),
     "a column of the file, type or element"},
    {RANGE, "--color-range", NULL, "A:B", AT(load.color_range), "(that of all frames rendered)"},
    {CHOICE, "--colormap", NULL, "viridis|plasma|magma|inferno|cividis|coolwarm", AT(load.colormap),
     "(viridis)"},
    {FLAG, "--legend", NULL, NULL, SETTING(legend), "draw a key to the colours"},
    {TEXT, "--select", NULL, "TYPES", AT(load.select), "only these, as in Fe,O or 1,3"},
    {SLICE, "--slice", NULL, "AXIS=A:B", AT(load.slice), "only this slab; an end may be left out"},
    {FLAG, "--wrap", NULL, NULL, AT(load.wrap), "move particles into the cell"},
    {COPIES, "--replicate", NULL, "XxYxZ", AT(load.replicate), "repeat the cell"},
    {FLAG, "--cell", NULL, NULL, AT(load.cell), "draw its outline"},
    {FLAG, "--bonds", NULL, NULL, AT(load.bonds), "ball-and-stick"},

    {HEADING, .help = "Device and tuning"},
    {TEXT, "--device", NULL, "D", AT(device), "an index, part of a name, or reference (0)"},
    {FLAG, "--list-devices", NULL, NULL, AT(list_devices), "list them and stop"},
    {CHOICE, "--bvh", NULL, "sah|median", SETTING(bvh), "the tree builder (sah)"},
    {COUNT, "--node-width", NULL, "N", SETTING(node_width), "children of a node: 2, 4, 8 or 16"},
    {COUNT, "--leaf-width", NULL, "N", SETTING(leaf_width), "shapes in a leaf: 1, 2, 4, 8 or 16"},
    {FLAG, "--compressed-nodes", NULL, NULL, SETTING(compressed_nodes), "boxes of bytes, for GPUs"},
    {COUNT, "--group-size", NULL, "N", SETTING(group_size), "work-items in a work-group"},
    {CHOICE_OR_AUTO, "--schedule", NULL, "queue|pixel|fixed", SETTING(schedule),
     "how paths go to work-items"},
    {CHOICE_OR_AUTO, "--profile", NULL, "cpu|gpu", SETTING(profile), "whose defaults to use"},

    {HEADING, .help = "Other"},
    {FLAG, "--info", NULL, NULL, AT(info), "describe the input as JSON and stop"},
    {FLAG, "--quiet", "-q", NULL, AT(quiet), "print only errors and warnings"},
    {FLAG, "--verbose", "-v", NULL, AT(verbose), "also print times and the tuning used"},
    {FLAG, "--help", "-h", NULL, AT(help), "print this and stop"},
    {FLAG, "--version", NULL, NULL, AT(version), "print the version and stop"},
};
static const Option *const table_end = table + sizeof table / sizeof *table;

void options_print_help(FILE *stream) {
    enum { HELP_COLUMN = 30 };
    fputs("Usage: cltrace [INPUT] [options]\n\n"
          "Path-traces a scene (.json), a model (.glb, .gltf, .obj, .ply, .stl, .fbx, .3mf...) or\n"
          "particles (.xyz, .pdb, .cif, .gro, .lammpstrj, .csv). With no input, it renders the\n"
          "bouncing spheres. Options override the scene file; defaults are in ().\n",
          stream);
    for (const Option *option = table; option < table_end; option++) {
        if (option->kind == HEADING) {
            fprintf(stream, "\n%s:\n", option->help);
            continue;
        }
        int used =
            fprintf(stream, "  %s%s%s %s", option->alias ? option->alias : "",
                    option->alias ? ", " : "", option->name, option->value ? option->value : "");
        if (used >= HELP_COLUMN) {
            fputc('\n', stream);
            used = 0;
        }
        fprintf(stream, "%*s%s\n", HELP_COLUMN - used, "", option->help);
    }
}

static bool is_named(const char *name, const char *text, size_t length) {
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

// How many pairs of neighbouring letters the two have in common.
static size_t likeness(const char *name, const char *text, size_t length) {
    size_t pairs = 0;
    for (size_t i = 1; i + 1 < length; i++)
        pairs += strstr(name + 1, (const char[]){text[i], text[i + 1], '\0'}) != NULL;
    return pairs;
}

static const Option *find_option(const char *text, size_t length) {
    const char *nearest = NULL;
    size_t best = length / 3;
    for (const Option *option = table; option < table_end; option++) {
        if (is_named(option->name, text, length) || is_named(option->alias, text, length))
            return option;
        if (option->name && likeness(option->name, text, length) > best) {
            nearest = option->name;
            best = likeness(nearest, text, length);
        }
    }
    fprintf(stderr, "cltrace: unknown option %.*s; ", (int)length, text);
    if (nearest)
        fprintf(stderr, "did you mean %s? ", nearest);
    fprintf(stderr, "%s cltrace --help\n", nearest ? "See" : "see");
    return NULL;
}

static bool read_value(const Option *option, const char *text, void *field) {
    uint64_t count = 0;
    int choice = 0;
    switch (option->kind) {
    case TEXT:
        *(const char **)field = text;
        return *text != '\0';
    case COUNT:
        if (!parse_count(text, 1, UINT32_MAX, &count))
            return false;
        *(uint32_t *)field = (uint32_t)count;
        return true;
    case INDEX:
        return parse_count(text, 0, UINT64_MAX, field);
    case NUMBER:
        return parse_numbers(text, "", 1, field);
    case SPAN:
        return parse_numbers(text, ":,", 2, field);
    case VECTOR:
        return parse_numbers(text, ",", 3, field);
    case RESOLUTION:
        return parse_sizes(text, 2, field);
    case CHOICE:
    case CHOICE_OR_AUTO:
        choice = parse_choice(text, strlen(text), option->value);
        *(int *)field = choice + (option->kind == CHOICE_OR_AUTO);
        return choice >= 0;
    case RANGE:
        return parse_range(text, field);
    case SLICE:
        choice = parse_choice(text, strcspn(text, "="), "x|y|z");
        return choice >= 0 && text[1] == '=' &&
               parse_range(text + 2, ((double(*)[2])field)[choice]);
    case COPIES:
        return parse_sizes(text, 3, field);
    case FRAMES:
        return parse_frames(text, &((Options *)field)->load.frame, &((Options *)field)->frames_end);
    case PASSES:
        return parse_choice_set(text, PASS_NAMES, field);
    default:
        return false;
    }
}

static const char *expected_value(const Option *option) {
    static const char *const by_kind[PASSES + 1] = {
        [COUNT] = "a whole number from 1",        [INDEX] = "a whole number from 0",
        [NUMBER] = "a number, such as 0.5",       [VECTOR] = "three numbers, such as 1,2.5,-3",
        [RESOLUTION] = "a size, such as 800x600",
    };
    return by_kind[option->kind] ? by_kind[option->kind] : option->value;
}

// Reads the option at `*next`, as "--name value" or "--name=value", and moves past it.
static bool read_option(char ***next, Options *options) {
    const char *text = *(*next)++;
    const size_t length = strcspn(text, "=");
    const Option *option = find_option(text, length);
    if (!option)
        return false;
    void *field = (char *)options + option->offset;
    if (option->kind == FLAG) {
        *(bool *)field = true;
        if (text[length])
            fprintf(stderr, "cltrace: %s takes no value\n", option->name);
        return !text[length];
    }
    const char *value = text[length] ? text + length + 1 : *(*next)++;
    if (value && strncmp(value, "--", 2) != 0 && read_value(option, value, field))
        return true;
    fprintf(stderr, "cltrace: %.*s needs %s", (int)length, text, expected_value(option));
    fprintf(stderr, value ? ", not \"%s\"\n" : "\n", value);
    return false;
}

bool options_parse(int count, char **arguments, Options *options) {
    *options =
        (Options){.load = cltrace_default_load_options(), .settings = cltrace_default_settings()};
    bool options_ended = false;
    for (char **next = arguments + 1; next < arguments + count;) {
        if (!options_ended && strcmp(*next, "--") == 0) {
            options_ended = true;
            next++;
        } else if (!options_ended && (*next)[0] == '-') {
            if (!read_option(&next, options))
                return false;
        } else if (options->input) {
            fprintf(stderr,
                    "cltrace: there are two inputs, %s and %s; give one, and name the "
                    "output with -o\n",
                    options->input, *next);
            return false;
        } else {
            options->input = *next++;
        }
    }
    if (!options->output)
        options->output = options->frames_end ? "out####.png" : "out.png";
    const char *env = options->env_file;
    options->settings.env =
        (cltrace_env)(env ? 1 + parse_choice(env, strlen(env), "studio|none") : 0);
    if (options->settings.env != CLTRACE_ENV_DEFAULT)
        options->env_file = NULL;
    options->load.count_frames = options->info;
    return true;
}
