#ifndef CHECK_H
#define CHECK_H

#include <navbake.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(int holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, what, nb_error_message());
        abort();
    }
}

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) REQUIRE((call) == NB_OK)

#endif
