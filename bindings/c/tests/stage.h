// A server and its clients in one loop, with every event kept until a test asks for it.
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "../common.h"

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, "false"))
#define EXPECT_TEXT(found, expected) \
    (strcmp(found, expected) == 0 ? (void)0 : fail(__FILE__, __LINE__, expected, found))
// The oldest event of this type that a server or a client has had, and that has not been asked for yet.
#define AWAIT(who, type) await_event(who, TW_EVENT_TYPE_##type, __FILE__, __LINE__)
#define NONE_YET(who, type) EXPECT(find_event(who, TW_EVENT_TYPE_##type) == NULL)

// An event that outlives its poll.
typedef struct Seen {
    TwEvent event;
    TwEventDetails details;
    // Its values, or else its data, or else its text.
    char text[256];
    bool is_taken;
} Seen;

typedef struct Guest {
    TwClient client;
    TwPeerId peer;
} Guest;

extern TwLoop loop;
extern TwServer server;
extern TwMapId map;

void fail(const char *file, int line, const char *expected, const char *found);
// Starts over, with a server that keeps a roster and has one map.
void open_stage(TwSchema schema, bool is_offline);
TwClient connect_with(TwSchema schema);
// Waits until a client is ready in the map.
Guest admit(TwClient client);
Seen *find_event(uint64_t who, TwEventType type);
const Seen *await_event(uint64_t who, TwEventType type, const char *file, int line);
// Values as text, which lasts until the next call.
const char *show(const TwValue *values, uint32_t count);

#endif
