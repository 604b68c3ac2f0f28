// Inline functions, templates, virtual calls, and objects with every storage duration.
#include "classes.hpp"

#include <pthread.h>

static Noisy first("first");

int main()
{
    Shape *shape = make_square();
    Square<3>::made++;
    std::printf("area %d, made %d, cast %d\n", shape->area(), Square<3>::made,
                dynamic_cast<Square<3> *>(shape) != nullptr);
    delete shape;
    const int ticket = next_ticket();
    std::printf("ticket %d, same %d\n", ticket, address_of_next_ticket() == next_ticket);

    per_thread.name = "main thread";
    pthread_t thread;
    pthread_create(
        &thread, nullptr,
        [](void *) -> void * {
            std::printf("in %s\n", per_thread.name);
            return nullptr;
        },
        nullptr);
    pthread_join(thread, nullptr);
}
