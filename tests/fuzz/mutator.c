// Changes of single bytes seldom make an awkward number, so half the mutations put one in.
#include "base/array.h"
#include "base/random.h"
#include "base/text.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static bool is_of_number(uint8_t byte) {
    return is_digit((char)byte) || byte == '.' || byte == '-';
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const numbers[] = {"0",     "1",          "2",          "3",
                                          "4",     "5",          "9",          "-1",
                                          "0.5",   "180",        "255",        "256",
                                          "5120",  "5121",       "5123",       "5125",
                                          "65535", "2147483648", "4294967295", "9007199254740992",
                                          "1e6",   "1e15",       "1e20",       "5e29",
                                          "-5e29", "3e38",       "1e300",      "1e-9",
                                          "1e-20", "1e-30",      "1e-45",      "1e-320"};
    Random random = {seed};
    size_t start = size ? random_bits(&random) % size : 0;
    while (start < size && !is_digit((char)data[start]))
        start++;
    size_t end = start;
    while (end < size && is_of_number(data[end]))
        end++;
    while (start > 0 && is_of_number(data[start - 1]))
        start--;
    const char *number = numbers[random_bits(&random) % COUNT_OF(numbers)];
    // Padded to its old width, for the formats with fixed columns.
    const size_t length = count_max(strlen(number), end - start);
    if (random_bits(&random) % 2 || start == end || size - (end - start) + length > most)
        return LLVMFuzzerMutate(data, size, most);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = i < strlen(number) ? (uint8_t)number[i] : ' ';
    return size - (end - start) + length;
}
