/* Tangled from noweb/6-files/parameter_rules.nw; edit that file. */
#pragma once
#include "src/parameters.h"

/* What was given, or else the default; NaN for none, a file or a list. */
SW_SHARED double sw_number_at(sw_place at, const char *name);

/* Whether it was given, and is not its default. */
SW_SHARED bool sw_changed_at(sw_place at, const char *name);

/* Whether what the key needs is there. */
SW_SHARED bool sw_applies(sw_place at, const sw_key *key);

/* Item k of a list of numbers that may have one for all. */
static inline double sw_one_or_each(sw_place at, const char *name, size_t k,
                                    double usual)
{
    const sw_entry *e = sw_given_at(at, name);
    return e && e->count ? e->numbers[k % e->count] : usual;
}

static inline size_t sw_length_at(sw_place at, const char *name)
{
    return sw_given_at(at, name) ? sw_given_at(at, name)->count : 0;
}

static inline size_t sw_whole_at(sw_place at, const char *name)
{
    return (size_t)fmax(sw_number_at(at, name), 0);
}

/* The places of the words of telescope.pupil and atmosphere.profile. */
enum {
    SW_WORD_GMT,
    SW_WORD_CIRCLE,
    SW_WORD_KECK,
    SW_WORD_ELT,
    SW_WORD_ESO35 = 0,
    SW_WORD_CALM
};
