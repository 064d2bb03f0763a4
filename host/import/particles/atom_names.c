// Tells elements from labels. One label seldom settles it: CA is calcium in a mineral, carbon in a
// protein, and a mere type beside A and B. So each is judged among all the others of its file.
#include "import/particles/elements.h"
#include "import/particles/residues.h"

// What the labels of a file have in common.
typedef struct {
    bool are_beads;     // the atoms' labels say nothing of elements
    bool are_names;     // where they are not beads: as in a protein, and not symbols
    bool has_carbon;    // named as a chain's is
    bool has_porphyrin; // whose nitrogens are NA to ND
    bool types_are_symbols, masses_are_elements;
} Custom;

static Span leading_letters(const char *label) {
    Span letters = {label + strspn(label, "0123456789"), 0};
    while (is_letter(letters.start[letters.length]))
        letters.length++;
    return letters;
}

// Of a symbol with anything but letters round it, as in Fe2+, or of an atomic number.
static int spelt_element(const char *label) {
    uint64_t number = 0;
    if (span_to_count(span_of(label), &number))
        return number < ELEMENT_COUNT ? (int)number : 0;
    return element_from_symbol(leading_letters(label));
}

// The label that has to tell the element. It is empty where another thing does.
static const char *open_label(const Labels *labels) {
    if (labels->stated || (labels->name[0] && spelt_element(labels->symbol)))
        return "";
    return labels->name[0] ? labels->name : labels->symbol;
}

// A charge or a mass that a force field puts where no atom is.
static bool is_virtual(const ParticleType *type, Span letters) {
    if (type->group == GROUP_WATER && span_is_among(letters, "M OM L DOH"))
        return true;
    return span_is_among(letters, "MW EP EPW LP LPA LPB LPH VS") ||
           (type->group == GROUP_PROTEIN && span_starts_with(letters, "M"));
}

// CHARMM has names of its own for some.
static int charmm_ion(Span letters) {
    static const char *const ions[][2] = {{"SOD", "Na"}, {"POT", "K"},  {"CLA", "Cl"},
                                          {"CAL", "Ca"}, {"CES", "Cs"}, {"LIT", "Li"},
                                          {"RUB", "Rb"}, {"BAR", "Ba"}};
    for (size_t i = 0; i < COUNT_OF(ions); i++) {
        if (span_is(letters, ions[i][0]))
            return element_from_symbol(span_of(ions[i][1]));
    }
    return 0;
}

static bool starts_organic(Span letters) {
    return letters.length > 0 && strchr("hcnosp", lower_case(letters.start[0]));
}

// An ion's residue is named after it, or holds nothing but ions.
static int ion_element(const Catalog *catalog, const Labels *labels, Span letters) {
    const Span residue = leading_letters(labels->residue);
    const bool is_pooled = span_is_among(residue, "ION IONS");
    const int charmm = charmm_ion(letters);
    if (charmm)
        return is_pooled || residue.length == 0 || charmm == charmm_ion(residue) ? charmm : 0;
    const int element = element_from_symbol(letters);
    if (is_pooled || element == element_from_symbol(residue))
        return letters.length == 2 || !starts_organic(letters) ? element : 0;
    // A trace of a protein has only CA, whatever its residues are called, and a haem's NA is
    // nitrogen.
    bool is_alone = residue.length > 0 && element && !strpbrk(labels->name, "0123456789") &&
                    !span_is(letters, "CA") && !span_is_among(residue, "HEM HEME HEC");
    for (size_t i = 0; is_alone && i < catalog->types.count; i++) {
        const Labels *other = &catalog->types.items[i].labels;
        is_alone =
            strcmp(other->residue, labels->residue) != 0 || strcmp(other->name, labels->name) == 0;
    }
    return is_alone && letters.length == 2 ? element : 0;
}

// Whether a name that starts with a symbol of two letters means that, and not its first letter.
static bool means_two_letters(const ParticleType *type, Span letters, const Custom *custom) {
    if (span_is_among(span_slice(letters, 0, 2), "CL BR FE SE SI"))
        return true;
    if (type->group != GROUP_OTHER)
        return false;
    const bool is_whole = letters.length == 2;
    const bool is_written_as_symbol = letters.start[0] < 'a' && letters.start[1] >= 'a';
    if (type->labels.may_be_metal ||
        (is_whole &&
         (is_written_as_symbol || !starts_organic(letters) || span_is_among(letters, "CU NI PT"))))
        return true;
    return !type->labels.residue[0] && ((span_is(letters, "NA") && !custom->has_porphyrin) ||
                                        (span_is(letters, "CA") && !custom->has_carbon));
}

static int named_element(const Catalog *catalog, const ParticleType *type, Span letters,
                         const Custom *custom) {
    const int ion = type->group == GROUP_OTHER ? ion_element(catalog, &type->labels, letters) : 0;
    if (ion)
        return ion;
    const int by_one = element_from_symbol(span_slice(letters, 0, 1));
    const int by_two = letters.length > 1 ? element_from_symbol(span_slice(letters, 0, 2)) : 0;
    return by_two && (!by_one || means_two_letters(type, letters, custom)) ? by_two : by_one;
}

static bool is_martini_bead(const ParticleType *type, const char *label) {
    return span_is_among(span_of(label), "BB BAS BB1 GL1") ||
           (type->group == GROUP_WATER && span_is_among(span_of(label), "W WF"));
}

// Whether no chemist would call an atom so.
static bool is_foreign(const char *label) {
    const Span letters = leading_letters(label);
    if (spelt_element(label) || charmm_ion(letters))
        return false;
    const bool is_word = letters.length > 3 && letters.start[3] >= 'a';
    return is_word || !(starts_organic(letters) || span_starts_with(letters, "D") ||
                        span_starts_with(letters, "F") || span_starts_with(letters, "BR"));
}

// In capitals and beside carbon, HO is a hydroxyl's hydrogen and no holmium.
static bool is_unlikely_symbol(Span letters) {
    return span_is_among(letters, "HO HE HS NE NH OG SG CN") && letters.start[1] < 'a';
}

static bool has_label(const Catalog *catalog, const char *label) {
    bool has = false;
    for (size_t i = 0; !has && i < catalog->types.count; i++)
        has = strcmp(open_label(&catalog->types.items[i].labels), label) == 0;
    return has;
}

static Custom find_custom(const Catalog *catalog) {
    Custom custom = {.has_carbon = has_label(catalog, "C") || has_label(catalog, "CB"),
                     .has_porphyrin = has_label(catalog, "NB"),
                     .types_are_symbols = true};
    // These three are symbols all, and yet a backbone.
    custom.are_names = has_label(catalog, "CA") && has_label(catalog, "N") && custom.has_carbon;
    size_t counts[2] = {0}; // of labels that may be atoms', and of foreign ones
    bool has_odd_mass = false;
    bool is_organic = false;
    bool has_unlikely = false;
    for (size_t i = 0; i < catalog->types.count; i++) {
        const ParticleType *type = &catalog->types.items[i];
        const Labels *labels = &type->labels;
        const char *label = open_label(labels);
        const Span letters = leading_letters(label);
        custom.types_are_symbols &= !labels->type[0] || element_from_symbol(span_of(labels->type));
        // Reduced units give every mass as 1.
        custom.masses_are_elements |= labels->by_mass > 1;
        has_odd_mass |= labels->by_mass == 0;
        if (!label[0] || is_virtual(type, letters) || span_is_among(letters, "X Xx Du Dum Bq"))
            continue;
        counts[is_foreign(label)]++;
        is_organic |= span_is(letters, "C");
        has_unlikely |= is_unlikely_symbol(letters);
        custom.are_beads |= is_martini_bead(type, label);
        custom.are_names |= !spelt_element(label) && !is_foreign(label);
    }
    custom.masses_are_elements &= !has_odd_mass;
    custom.are_names |= is_organic && has_unlikely;
    custom.are_beads |= counts[1] > 0 && counts[1] >= counts[0];
    return custom;
}

static int decide_element(const Catalog *catalog, const ParticleType *type, const Custom *custom) {
    const Labels *labels = &type->labels;
    const char *label = open_label(labels);
    const Span letters = leading_letters(label);
    if (labels->stated)
        return labels->stated;
    if (labels->name[0] && !label[0])
        return spelt_element(labels->symbol);
    if (custom->masses_are_elements && labels->by_mass > 0 && !spelt_element(labels->symbol))
        return labels->by_mass;
    if (!label[0])
        return labels->type[0] && custom->types_are_symbols ? spelt_element(labels->type)
                                                            : NO_ELEMENT;
    if (custom->are_beads)
        return NO_ELEMENT;
    if (is_virtual(type, letters))
        return VIRTUAL_SITE;
    if (letters.length == 0 || (!labels->name[0] && !custom->are_names && spelt_element(label)))
        return spelt_element(label);
    return named_element(catalog, type, letters, custom);
}

static bool is_ion(const Catalog *catalog, const ParticleType *type) {
    const Labels *labels = &type->labels;
    return span_is_among(leading_letters(labels->residue), "ION IONS IOD") ||
           (labels->residue[0] && ion_element(catalog, labels, leading_letters(labels->name)));
}

void catalog_decide_elements(Catalog *catalog) {
    if (catalog->decided_count == catalog->types.count)
        return;
    catalog->decided_count = catalog->types.count;
    ParticleType *types = catalog->types.items;
    for (size_t i = 0; i < catalog->types.count; i++)
        types[i].group = residue_group(span_of(types[i].labels.residue));
    const Custom custom = find_custom(catalog);
    for (size_t i = 0; i < catalog->types.count; i++) {
        types[i].element = decide_element(catalog, &types[i], &custom);
        if (types[i].group == GROUP_OTHER && is_ion(catalog, &types[i]))
            types[i].group = GROUP_IONS;
    }
}
