/* Besides f+0x1c, this reads f + 0X1C, gdb's <f+28>, the kernel's f+0x1c/0x80, and f alone. */
#include "place.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define SPACES " \t\r\n\v\f"
#define DIGITS "0123456789"

static void blank_out(char *text, const char *part)
{
    for (char *at = strstr(text, part); at != NULL; at = strstr(at, part)) {
        memset(at, ' ', strlen(part));
    }
}

static char *trim(char *text)
{
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length != 0 && strchr(SPACES, text[length - 1]) != NULL) {
        length--;
    }
    text[length] = '\0';
    return text;
}

static char *unwrap(char *text, char open, char close)
{
    const size_t length = strlen(text);
    if (length < 2 || text[0] != open || text[length - 1] != close) {
        return text;
    }
    text[length - 1] = '\0';
    return trim(text + 1);
}

/* Returns what is wrong with the text, or NULL. */
static const char *parse_offset(const char *text, uint64_t *offset)
{
    const bool is_hexadecimal = strncasecmp(text, "0x", 2) == 0;
    const char *digits = is_hexadecimal ? text + 2 : text;
    const size_t count = strspn(digits, is_hexadecimal ? DIGITS "abcdefABCDEF" : DIGITS);
    if (count == 0 || (digits[count] != '\0' && digits[count] != '/')) {
        return "the offset is no number; write function+0xOFFSET";
    }
    if (!is_hexadecimal && digits[0] == '0' && strspn(digits, "0") != count) {
        return "the offset has a leading zero; write 0x before it if it is hexadecimal";
    }
    errno = 0;
    *offset = strtoull(digits, NULL, is_hexadecimal ? 16 : 10);
    return errno == 0 ? NULL : "the offset is too large";
}

/* The sign in "operator+(int)" has a parenthesis after it, and that before an offset has none. */
static char *find_plus(char *text)
{
    char *plus = strrchr(text, '+');
    return plus != NULL && strchr(plus, '(') == NULL ? plus : NULL;
}

typed_place place_parse(char *line, size_t length)
{
    if (strlen(line) != length) {
        return (typed_place){.fault = "it has a zero byte; save the input as UTF-8, not UTF-16"};
    }
    blank_out(line, BYTE_ORDER_MARK);
    blank_out(line, NO_BREAK_SPACE);
    char *text = unwrap(unwrap(trim(line), '"', '"'), '<', '>');
    typed_place place = {0};
    if (text[0] == '\0' || text[0] == '#') {
        return place;
    }
    if (strchr(text, '\r') != NULL) {
        return (typed_place){.fault = "it has a carriage return inside; end lines with a newline"};
    }
    char *plus = find_plus(text);
    if (plus != NULL) {
        *plus = '\0';
        place.fault = parse_offset(trim(plus + 1), &place.offset);
        text = trim(text);
    }
    if (place.fault == NULL && (text[0] == '\0' || strchr(DIGITS, text[0]) != NULL)) {
        place.fault = "an object has no addresses; write function+0xOFFSET";
    }
    place.function = place.fault == NULL ? text : NULL;
    return place;
}
