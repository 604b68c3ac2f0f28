// Inlined functions with mangled names: in a namespace, a class and a template, and overloaded.
int measure(int);

namespace shapes
{

inline __attribute__((always_inline)) int scale(int side)
{
    return measure(side) * 3;
}

inline __attribute__((always_inline)) int scale(long side)
{
    return measure(static_cast<int>(side)) * 5;
}

template <typename Number> inline __attribute__((always_inline)) int twice(Number side)
{
    return scale(side) + scale(side + 1);
}

struct square {
    int side;

    __attribute__((always_inline)) int area() const
    {
        return twice(side) * side;
    }
    int operator+(int margin) const;
};

int square::operator+(int margin) const
{
    return area() + margin;
}

int widen(long side)
{
    return twice(side) + 1;
}

} // namespace shapes
