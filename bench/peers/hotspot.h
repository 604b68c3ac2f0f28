/* HotSpot's Serial collector, which runs Pauses.java in a process of its own. */
#ifndef BENCH_PEERS_HOTSPOT_H
#define BENCH_PEERS_HOTSPOT_H

/* Nanoseconds that a young pause grows by for each frame, between two depths in laps of a chain. */
double hotspot_peer_slope(long shallow_laps, long deep_laps);

#endif
