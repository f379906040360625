// A small game: players race for one crate, carry it to the goal and drop it there. The Rust and C# examples of the
// same name play with this one.
//
// `pickup server ADDRESS DELIVERIES` runs until the crate has been delivered so often and everyone has left.
// `pickup client ADDRESS NAME` plays until it has delivered once. `pickup host ADDRESS DELIVERIES` is both in one.
#include "pickup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const TwVec3 START = {2, 0, 0}, GOAL = {8, 0, 0};

TwPose pose_at(TwVec3 position) {
    return (TwPose){.position = position, .rotation = {0, 0, 0, 1}};
}

float distance(TwVec3 from, TwVec3 to) {
    return hypotf(hypotf(to.x - from.x, to.y - from.y), to.z - from.z);
}

static Ids declare(TwSchema schema) {
    Ids ids;
    TwKind kind;
    check(tw_kind_default(&kind, sizeof kind));
    kind.name = "player";
    check(tw_schema_add_kind(schema, &kind, NULL, &ids.player));

    TwVariable variable;
    check(tw_variable_default(&variable, sizeof variable));
    variable.name = "score";
    variable.value_type = "u8";
    check(tw_schema_add_variable(schema, ids.player, &variable, &ids.score));

    TwRpc rpc;
    check(tw_rpc_default(&rpc, sizeof rpc));
    rpc.name = "cheer";
    rpc.parameters = (const char *[]){"string(32)", "entity"};
    rpc.parameter_count = 2;
    rpc.caller = TW_CALLER_SERVER;
    check(tw_schema_add_rpc(schema, ids.player, &rpc, &ids.cheer));

    kind.name = "crate";
    kind.requests = TW_REQUESTS_GRANT;
    kind.on_leave = TW_ON_LEAVE_KEEP;
    check(tw_schema_add_kind(schema, &kind, NULL, &ids.cargo));

    variable.name = "carrier";
    variable.value_type = "string(16)";
    variable.writer = TW_WRITER_OWNER;
    check(tw_schema_add_variable(schema, ids.cargo, &variable, &ids.carrier));
    return ids;
}

static bool is_count(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 10 && text[digits] == '\0';
}

static void play(TwLoop loop, Referee *referee, Player *player) {
    TwTicker ticker;
    check(tw_ticker_create(30, now_us(loop), &ticker));
    while (!stop_requested() && player->stage != FAILED &&
           (player->stage != DONE || (referee->server && !referee_is_done(referee)))) {
        TwEventBatch batch = poll_until_tick(loop, ticker);
        for (uint32_t i = 0; i < batch.count; i++) {
            const TwEvent *event = TW_BATCH_AT(TwEvent, batch, i);
            if (event->server) {
                referee_handle(referee, event);
            } else {
                player_handle(player, event);
            }
        }
        if (tick_is_due(loop, ticker)) {
            player_tick(player);
            check(tw_loop_flush(loop));
        }
    }
}

int main(int argc, char **argv) {
    const char *role = argc == 4 ? argv[1] : "";
    bool is_client = strcmp(role, "client") == 0, is_host = strcmp(role, "host") == 0;
    if (!is_client && !((is_host || strcmp(role, "server") == 0) && is_count(argv[3]))) {
        fputs("usage: pickup server|host ADDRESS DELIVERIES, or pickup client ADDRESS NAME\n", stderr);
        return 2;
    }
    start();

    TwLoop loop;
    TwSchema schema;
    TwServerConfig server_config;
    TwClientConfig client_config;
    check(tw_loop_create(NULL, &loop));
    check(tw_schema_create(&schema));
    check(tw_server_config_default(&server_config, sizeof server_config));
    check(tw_client_config_default(&client_config, sizeof client_config));
    Ids ids = declare(schema);
    server_config.schema = client_config.schema = schema;

    Referee referee = {0};
    Player player = {.ids = ids, .name = is_host ? "host" : argv[3], .stage = is_client || is_host ? FETCHING : DONE};
    if (is_client) {
        check(tw_loop_connect(loop, argv[2], &client_config, &player.client));
    } else {
        TwServer server;
        TwAddress bound;
        check(tw_loop_listen(loop, argv[2], &server_config, &server));
        check(tw_server_get_address(server, &bound));
        printf("listening on %s\n", bound.text);
        referee = referee_start(server, ids, strtoul(argv[3], NULL, 10));
        if (is_host) {
            check(tw_server_join(server, &client_config, &player.client));
        }
    }
    play(loop, &referee, &player);
    check(tw_library_close());
    return player.stage == FAILED;
}
