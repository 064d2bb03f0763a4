#include "import/particles/elements.h"

#include "image/tonemap.h"

// The colours are Jmol's. The radii are Bondi's (1964) and Mantina's (2009) for the main groups,
// and Alvarez's (2013) for the rest; 200 pm stands in where they give none. The covalent
// radii are Cordero's (2008).
static const struct {
    char symbol[3];
    uint32_t srgb;
    uint16_t picometers, covalent_picometers;
} elements[ELEMENT_COUNT] = {
    {"", 0xFF1493, 170, 76},    {"H", 0xFFFFFF, 120, 31},   {"He", 0xD9FFFF, 140, 28},
    {"Li", 0xCC80FF, 182, 128}, {"Be", 0xC2FF00, 153, 96},  {"B", 0xFFB5B5, 192, 84},
    {"C", 0x909090, 170, 76},   {"N", 0x3050F8, 155, 71},   {"O", 0xFF0D0D, 152, 66},
    {"F", 0x90E050, 147, 57},   {"Ne", 0xB3E3F5, 154, 58},  {"Na", 0xAB5CF2, 227, 166},
    {"Mg", 0x8AFF00, 173, 141}, {"Al", 0xBFA6A6, 184, 121}, {"Si", 0xF0C8A0, 210, 111},
    {"P", 0xFF8000, 180, 107},  {"S", 0xFFFF30, 180, 105},  {"Cl", 0x1FF01F, 175, 102},
    {"Ar", 0x80D1E3, 188, 106}, {"K", 0x8F40D4, 275, 203},  {"Ca", 0x3DFF00, 231, 176},
    {"Sc", 0xE6E6E6, 258, 170}, {"Ti", 0xBFC2C7, 246, 160}, {"V", 0xA6A6AB, 242, 153},
    {"Cr", 0x8A99C7, 245, 139}, {"Mn", 0x9C7AC7, 245, 139}, {"Fe", 0xE06633, 244, 132},
    {"Co", 0xF090A0, 240, 126}, {"Ni", 0x50D050, 240, 124}, {"Cu", 0xC88033, 238, 132},
    {"Zn", 0x7D80B0, 239, 122}, {"Ga", 0xC28F8F, 187, 122}, {"Ge", 0x668F8F, 211, 120},
    {"As", 0xBD80E3, 185, 119}, {"Se", 0xFFA100, 190, 120}, {"Br", 0xA62929, 185, 120},
    {"Kr", 0x5CB8D1, 202, 116}, {"Rb", 0x702EB0, 303, 220}, {"Sr", 0x00FF00, 249, 195},
    {"Y", 0x94FFFF, 275, 190},  {"Zr", 0x94E0E0, 252, 175}, {"Nb", 0x73C2C9, 256, 164},
    {"Mo", 0x54B5B5, 245, 154}, {"Tc", 0x3B9E9E, 244, 147}, {"Ru", 0x248F8F, 246, 146},
    {"Rh", 0x0A7D8C, 244, 142}, {"Pd", 0x006985, 215, 139}, {"Ag", 0xC0C0C0, 253, 145},
    {"Cd", 0xFFD98F, 249, 144}, {"In", 0xA67573, 193, 142}, {"Sn", 0x668080, 217, 139},
    {"Sb", 0x9E63B5, 206, 139}, {"Te", 0xD47A00, 206, 138}, {"I", 0x940094, 198, 139},
    {"Xe", 0x429EB0, 216, 140}, {"Cs", 0x57178F, 343, 244}, {"Ba", 0x00C900, 268, 215},
    {"La", 0x70D4FF, 298, 207}, {"Ce", 0xFFFFC7, 288, 204}, {"Pr", 0xD9FFC7, 292, 203},
    {"Nd", 0xC7FFC7, 295, 201}, {"Pm", 0xA3FFC7, 200, 199}, {"Sm", 0x8FFFC7, 290, 198},
    {"Eu", 0x61FFC7, 287, 198}, {"Gd", 0x45FFC7, 283, 196}, {"Tb", 0x30FFC7, 279, 194},
    {"Dy", 0x1FFFC7, 287, 192}, {"Ho", 0x00FF9C, 281, 192}, {"Er", 0x00E675, 283, 189},
    {"Tm", 0x00D452, 279, 190}, {"Yb", 0x00BF38, 280, 187}, {"Lu", 0x00AB24, 274, 187},
    {"Hf", 0x4DC2FF, 263, 175}, {"Ta", 0x4DA6FF, 253, 170}, {"W", 0x2194D6, 257, 162},
    {"Re", 0x267DAB, 249, 151}, {"Os", 0x266696, 248, 144}, {"Ir", 0x175487, 241, 141},
    {"Pt", 0xD0D0E0, 229, 136}, {"Au", 0xFFD123, 232, 136}, {"Hg", 0xB8B8D0, 245, 132},
    {"Tl", 0xA6544D, 196, 145}, {"Pb", 0x575961, 202, 146}, {"Bi", 0x9E4FB5, 207, 148},
    {"Po", 0xAB5C00, 197, 140}, {"At", 0x754F45, 202, 150}, {"Rn", 0x428296, 220, 150},
    {"Fr", 0x420066, 348, 260}, {"Ra", 0x007D00, 283, 221}, {"Ac", 0x70ABFA, 280, 215},
    {"Th", 0x00BAFF, 293, 206}, {"Pa", 0x00A1FF, 288, 200}, {"U", 0x008FFF, 271, 196},
    {"Np", 0x0080FF, 282, 190}, {"Pu", 0x006BFF, 281, 187}, {"Am", 0x545CF2, 283, 180},
    {"Cm", 0x785CE3, 305, 169}, {"Bk", 0x8A4FE3, 340, 200}, {"Cf", 0xA136D4, 305, 200},
    {"Es", 0xB31FD4, 270, 200}, {"Fm", 0xB31FBA, 200, 200}, {"Md", 0xB30DA6, 200, 200},
    {"No", 0xBD0D87, 200, 200}, {"Lr", 0xC70066, 200, 200}, {"Rf", 0xCC0059, 200, 200},
    {"Db", 0xD1004F, 200, 200}, {"Sg", 0xD90045, 200, 200}, {"Bh", 0xE00038, 200, 200},
    {"Hs", 0xE6002E, 200, 200}, {"Mt", 0xEB0026, 200, 200}, {"Ds", 0xFF1493, 200, 200},
    {"Rg", 0xFF1493, 200, 200}, {"Cn", 0xFF1493, 200, 200}, {"Nh", 0xFF1493, 200, 200},
    {"Fl", 0xFF1493, 200, 200}, {"Mc", 0xFF1493, 200, 200}, {"Lv", 0xFF1493, 200, 200},
    {"Ts", 0xFF1493, 200, 200}, {"Og", 0xFF1493, 200, 200},
};

int element_from_symbol(Span symbol) {
    if (symbol.length == 0 || symbol.length > 2)
        return 0;
    for (int element = 1; element < ELEMENT_COUNT; element++) {
        if (span_is(symbol, elements[element].symbol))
            return element;
    }
    return span_is(symbol, "D") || span_is(symbol, "T") ? 1 : 0;
}

Vec3 element_color(int element) {
    // No real surface is pure white or lacks a primary, and either would hide the shading.
    const double darkest = 0.02;
    const double brightest = 0.85;
    double rgb[3];
    for (int i = 0; i < 3; i++) {
        const float encoded = (float)(elements[element].srgb >> (16 - 8 * i) & 0xFF) / 255;
        rgb[i] = darkest + (brightest - darkest) * srgb_to_linear(encoded);
    }
    return vec3(rgb[0], rgb[1], rgb[2]);
}

double element_radius(int element) {
    return elements[element].picometers / 100.0;
}

double element_covalent_radius(int element) {
    return elements[element].covalent_picometers / 100.0;
}

const char *element_symbol(int element) {
    return elements[element].symbol;
}

int element_from_mass(double daltons) {
    // IUPAC's standard atomic weights (2013), from hydrogen to curium.
    static const double weights[] = {
        1.01,   4.00,   6.94,   9.01,   10.81,  12.01,  14.01,  16.00,  19.00,  20.18,  22.99,
        24.30,  26.98,  28.09,  30.97,  32.06,  35.45,  39.95,  39.10,  40.08,  44.96,  47.87,
        50.94,  52.00,  54.94,  55.84,  58.93,  58.69,  63.55,  65.38,  69.72,  72.63,  74.92,
        78.97,  79.90,  83.80,  85.47,  87.62,  88.91,  91.22,  92.91,  95.95,  97.91,  101.07,
        102.91, 106.42, 107.87, 112.41, 114.82, 118.71, 121.76, 127.60, 126.90, 131.29, 132.91,
        137.33, 138.91, 140.12, 140.91, 144.24, 144.91, 150.36, 151.96, 157.25, 158.93, 162.50,
        164.93, 167.26, 168.93, 173.05, 174.97, 178.49, 180.95, 183.84, 186.21, 190.23, 192.22,
        195.08, 196.97, 200.59, 204.38, 207.20, 208.98, 208.98, 209.99, 222.02, 223.02, 226.03,
        227.03, 232.04, 231.04, 238.03, 237.05, 244.06, 243.06, 247.07};
    int nearest = 0;
    double least = 0.06 + 0.001 * daltons;
    for (size_t i = 0; i < COUNT_OF(weights) && weights[i] < daltons + 2; i++) {
        if (fabs(weights[i] - daltons) < least) {
            least = fabs(weights[i] - daltons);
            nearest = (int)i + 1;
        }
    }
    return nearest;
}
