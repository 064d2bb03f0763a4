#include "import/particles/query/judge.h"

#include "import/particles/elements.h"

#include <stdio.h>

static int keep_column(Roles *roles, int column) {
    int place = 0;
    while (place < roles->kept_count && roles->kept[place] != column)
        place++;
    roles->kept[place] = column;
    roles->kept_count += place == roles->kept_count;
    return place;
}

// The literals become atomic numbers.
static bool bind_elements(ParticleFile *file, const Step *step) {
    for (size_t i = 0; i < step->literal_count; i++) {
        Literal *literal = &file->query.literals.items[step->first_literal + i];
        if (!isnan(literal->number))
            continue;
        if (!element_from_symbol(literal->text))
            return FAIL_IN_QUERY(
                step->origin, literal->text.start, file->error,
                "\"%.*s\" is no element's symbol; an atom's name goes by name or type",
                SPAN_ARGS(literal->text));
        literal->number = element_from_symbol(literal->text);
    }
    return true;
}

static bool bind_step(ParticleFile *file, Step *step) {
    if (step->operation == OP_GROUP && file->roles.residue == NO_COLUMN)
        return FAIL_IN_QUERY(step->origin, step->name.start, file->error,
                             "%s names no residues; choose by element or type", file->path);
    if (step->literal_count == 0)
        return true;
    char name[sizeof file->columns[0].name];
    snprintf(name, sizeof name, "%.*s", (int)count_min(step->name.length, sizeof name),
             step->name.start);
    step->places[0] = color_by_axis(name);
    step->source = step->places[0] >= 0             ? FROM_AXIS
                   : span_is(step->name, "element") ? FROM_ELEMENT
                   : span_is(step->name, "type")    ? FROM_TYPE
                                                    : FROM_COLUMN;
    if (step->source != FROM_COLUMN)
        return step->source != FROM_ELEMENT || bind_elements(file, step);
    int columns[3];
    char known[MESSAGE_SIZE];
    if (!table_find_quantity(file, name, columns, known))
        return FAIL_IN_QUERY(step->origin, step->name.start, file->error,
                             "%s has no column \"%s\"; choose from %s", file->path, name, known);
    step->source = columns[1] == NO_COLUMN ? FROM_COLUMN : FROM_VECTOR;
    for (int i = 0; i < 3 && columns[i] != NO_COLUMN; i++)
        step->places[i] = keep_column(&file->roles, columns[i]);
    return true;
}

bool query_bind_columns(ParticleFile *file) {
    Query *query = &file->query;
    if (!query->is_parsed) {
        query_free(query);
        if (!query_parse(file->options, query, file->error))
            return false;
    }
    // It comes first.
    if (table_wants_bonds(file) && file->roles.id != NO_COLUMN)
        keep_column(&file->roles, file->roles.id);
    bool ok = true;
    for (size_t i = 0; ok && i < query->steps.count; i++)
        ok = bind_step(file, &query->steps.items[i]);
    return ok;
}

bool query_bind_words(ParticleFile *file) {
    Catalog *catalog = &file->catalog;
    for (size_t i = 0; i < catalog->types.count; i++) {
        ParticleType *type = &catalog->types.items[i];
        if (!words_add(&catalog->words, span_of(type_label(type)), &type->label, file->error))
            return false;
    }
    for (size_t i = 0; i < file->query.literals.count; i++) {
        Literal *literal = &file->query.literals.items[i];
        literal->word = 0;
        name_table_find(&catalog->words.places, literal->text, &literal->word);
    }
    return true;
}

// Case counts only for a word that the file has in that very case, as it may chains A and a.
static bool is_equal(const Words *words, Datum datum, const Literal *literal) {
    const uint32_t word = datum_word(datum);
    if (datum_number(words, datum) == literal->number)
        return true;
    return isnan(datum) &&
           (literal->word ? word == literal->word : span_is(literal->text, word_text(words, word)));
}

static Datum datum_for(const ParticleFile *file, const Step *step, size_t particle, int element) {
    const Frame *frame = &file->frame;
    if (step->source == FROM_AXIS)
        return vec3_axis(frame->positions.items[particle], step->places[0]);
    if (step->source == FROM_ELEMENT)
        return element > 0 ? (double)element : NAN;
    if (step->source == FROM_TYPE)
        return file->catalog.types.items[frame->types.items[particle]].label;
    const Datum *data = frame->data.items + particle * (size_t)file->roles.kept_count;
    if (step->source == FROM_COLUMN)
        return data[step->places[0]];
    const double length =
        vec3_length(vec3(data[step->places[0]], data[step->places[1]], data[step->places[2]]));
    return isnan(length) ? NAN : length;
}

static bool compare(const ParticleFile *file, const Step *step, Datum datum) {
    const Words *words = &file->catalog.words;
    const Literal *literals = file->query.literals.items + step->first_literal;
    const double number = datum_number(words, datum);
    bool is_among = false;
    switch (step->operation) {
    case OP_LESS:
        return number < literals->number;
    case OP_AT_MOST:
        return number <= literals->number;
    case OP_MORE:
        return number > literals->number;
    case OP_AT_LEAST:
        return number >= literals->number;
    default:
        for (size_t i = 0; !is_among && i < step->literal_count; i++)
            is_among = is_equal(words, datum, &literals[i]);
        return is_among;
    }
}

bool expression_holds(const ParticleFile *file, const Expression *expression, size_t particle,
                      int element) {
    _Static_assert(2 * MAX_NESTING + 4 <= 64, "the stack is the bits of one word");
    // It starts with a truth, which is the answer where there are no steps.
    uint64_t stack = 1;
    for (size_t i = expression->first; i < expression->end; i++) {
        const Step *step = &file->query.steps.items[i];
        switch (step->operation) {
        case OP_NOT:
            stack ^= 1;
            break;
        case OP_AND:
            stack = stack >> 1 & (stack | ~UINT64_C(1));
            break;
        case OP_OR:
            stack = stack >> 1 | (stack & 1);
            break;
        case OP_ALL:
            stack = stack << 1 | 1;
            break;
        case OP_GROUP:
            stack =
                stack << 1 |
                (file->catalog.types.items[file->frame.types.items[particle]].group == step->group);
            break;
        default:
            stack = stack << 1 | compare(file, step, datum_for(file, step, particle, element));
        }
    }
    return stack & 1;
}
