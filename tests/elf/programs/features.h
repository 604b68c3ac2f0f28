/* What the two halves of the features program share. */
#ifndef TESTS_ELF_PROGRAMS_FEATURES_H
#define TESTS_ELF_PROGRAMS_FEATURES_H

typedef int (*operation)(int);

typedef struct plugin {
    const char *name;
    operation run;
} plugin;

#define PLUGIN(function)                                                                           \
    __attribute__((used, section("plugins"))) static const plugin plugin_##function = {#function,  \
                                                                                       function}

extern const operation partner_table[2];
extern int tentative[8];
extern char large_array[1 << 17];
extern __attribute__((visibility("internal"))) int internal_count;

int replaceable(void);
int twice(int value);
int twice_again(int value);
operation address_of_twice(void);
double weigh(int count, ...);
int classify(int value);
int checked_sum(const int *values, int count);
__attribute__((visibility("hidden"))) int hidden_step(int value);

#endif
