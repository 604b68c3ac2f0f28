// What both halves of the C++ program define, and the linker must keep one copy of.
#pragma once

#include <cstdio>

struct Noisy {
    explicit Noisy(const char *name) : name(name)
    {
        std::printf("+%s\n", name);
    }
    ~Noisy()
    {
        std::printf("-%s\n", name);
    }
    const char *name;
};

struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};

template <int Side> struct Square : Shape {
    int area() const override
    {
        return Side * Side;
    }
    static inline int made = 0;
};

inline int next_ticket()
{
    static Noisy announcement("tickets");
    static int last = 0;
    return ++last;
}

inline thread_local Noisy per_thread("thread");

Shape *make_square();
int (*address_of_next_ticket())();
