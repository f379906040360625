// What the parts of the pick-up game share.
#ifndef EXAMPLE_PICKUP_H
#define EXAMPLE_PICKUP_H

#include "common.h"

// The crate is part of the level, under this key. It starts at the one place, and belongs at the other.
enum { CRATE_KEY = 1 };
extern const TwVec3 START, GOAL;

typedef struct Ids {
    TwKindId player, cargo;
    TwVariableId score, carrier;
    TwRpcId cheer;
} Ids;

TwPose pose_at(TwVec3 position);
float distance(TwVec3 from, TwVec3 to);

typedef struct Referee {
    TwServer server;
    Ids ids;
    TwMapId map;
    unsigned long deliveries_left;
} Referee;

Referee referee_start(TwServer server, Ids ids, unsigned long deliveries);
bool referee_is_done(const Referee *referee);
void referee_handle(Referee *referee, const TwEvent *event);

typedef enum Stage { FETCHING, ASKING, CARRYING, WAITING, DONE, FAILED } Stage;

typedef struct Player {
    TwClient client;
    Ids ids;
    const char *name;
    Stage stage;
} Player;

void player_handle(Player *player, const TwEvent *event);
void player_tick(Player *player);

#endif
