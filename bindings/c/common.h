// What the examples share: start-up, errors and printing.
#ifndef EXAMPLE_COMMON_H
#define EXAMPLE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "tickwire.h"

#define GAME "example 1"

// Checks the library's version, and arranges for Ctrl-C to make stop_requested true.
void start(void);
bool stop_requested(void);

// Both print the library's message after a failure. The second then exits.
void report(TwStatus status);
void check(TwStatus status);

uint64_t now_us(TwLoop loop);
// Waits for events, but not beyond the next tick.
TwEventBatch poll_until_tick(TwLoop loop, TwTicker ticker);
bool tick_is_due(TwLoop loop, TwTicker ticker);

// Answers an event that says that a peer is ready.
void spawn_player(const TwEvent *ready, TwKindId kind);

const char *reason_name(TwReason reason);
void print_plain(FILE *file, const void *data, size_t size);
void print_quoted(const void *data, size_t size);
void print_place(const TwPose *pose);
void print_log(void);

#endif
