// Two players, a late joiner and a replay run one small game over loopback, and have to agree on every bit.
#include "stage.h"

enum { SEATS = 3, GUESTS = 4, TURNS_A_FRAME = 50, FRAME_US = 2000, PATIENCE_US = 60000000 };

// It has no padding and no pointers, so its bytes serve as a snapshot.
typedef struct World {
    TwRandom random;
    TwFixedVec2 places[SEATS];
} World;

typedef struct Player {
    TwClient client;
    World world;
    TwTurn turn;
    TwTurn began_at;
    bool has_ended;
} Player;

static Player players[GUESTS];
static uint32_t player_count;

// An input is a heading, in 256ths of a circle. The length of a step is random.
static void walk(World *world, TwSeat seat, uint8_t heading) {
    TwFixed length;
    TwFixedVec2 step;
    check(tw_random_fixed(&world->random, &length));
    check(tw_fixed_vec2_from_angle(TW_FIXED_TAU / 256 * heading, &step));
    check(tw_fixed_vec2_mul(step, length, &step));
    check(tw_fixed_vec2_add(world->places[seat], step, &world->places[seat]));
}

static void simulate(World *world, const TwSealedTurn *turn) {
    for (uint32_t i = 0; i < turn->changes.count; i++) {
        const TwTurnChange *change = TW_BATCH_AT(TwTurnChange, turn->changes, i);
        if (change->change_type == TW_TURN_CHANGE_TYPE_STARTED) {
            check(tw_random_seed(change->seed, &world->random));
        }
    }
    for (uint32_t i = 0; i < turn->inputs.count; i++) {
        const TwTurnInput *input = TW_BATCH_AT(TwTurnInput, turn->inputs, i);
        if (input->data_size == 1) {
            walk(world, input->seat, input->data[0]);
        }
    }
}

static uint64_t checksum_of(const World *world) {
    uint64_t checksum;
    check(tw_checksum_start(&checksum));
    check(tw_checksum_write_bytes(&checksum, (const uint8_t *)world, sizeof *world));
    return checksum;
}

static void play(Player *player) {
    uint32_t due;
    check(tw_client_turns_due(player->client, TURNS_A_FRAME, &due));
    for (; due > 0; due--) {
        const TwSealedTurn *turn;
        check(tw_client_next_turn(player->client, &turn));
        simulate(&player->world, turn);
        player->turn = turn->number;
        if (turn->wants_checksum) {
            check(tw_client_report_checksum(player->client, checksum_of(&player->world)));
        }
    }
    TwTurn owed;
    while (check(tw_client_input_due(player->client, &owed)), owed != 0) {
        uint8_t heading = (uint8_t)(owed * 7);
        check(tw_client_submit_input(player->client, owed, &heading, 1));
    }
}

static void handle(Player *player, const TwEvent *event) {
    switch (event->event_type) {
    case TW_EVENT_TYPE_MAP_ENTERED:
        check(tw_client_ready(player->client, event->map));
        break;
    case TW_EVENT_TYPE_TURNS_FOLLOW:
        player->began_at = player->turn = event->details->turn;
        EXPECT(event->data_size == (player->turn == 0 ? 0 : sizeof player->world));
        memset(&player->world, 0, sizeof player->world);
        memcpy(&player->world, event->data, event->data_size);
        break;
    case TW_EVENT_TYPE_SNAPSHOT_WANTED:
        check(tw_client_supply_snapshot(player->client, (const uint8_t *)&player->world, sizeof player->world));
        break;
    case TW_EVENT_TYPE_REPLAY_ENDED:
        EXPECT(event->details->is_whole && event->details->turn == player->turn);
        player->has_ended = true;
        break;
    default:
        EXPECT(event->event_type != TW_EVENT_TYPE_DESYNC && event->event_type != TW_EVENT_TYPE_DENIED);
    }
}

static void frame(void) {
    TwEventBatch batch;
    check(tw_loop_flush(loop));
    check(tw_loop_poll(loop, FRAME_US, &batch));
    for (uint32_t i = 0; i < batch.count; i++) {
        const TwEvent *event = TW_BATCH_AT(TwEvent, batch, i);
        if (event->event_type == TW_EVENT_TYPE_SERVER_CONNECTED) {
            check(tw_server_enter_map(server, event->peer, map));
        }
        for (Player *player = players; player < players + player_count; player++) {
            if (player->client == event->client) {
                handle(player, event);
            }
        }
    }
    for (uint32_t i = 0; i < player_count; i++) {
        play(&players[i]);
    }
}

#define RUN_UNTIL(condition)                                                     \
    for (uint64_t deadline = now_us(loop) + PATIENCE_US; !(condition); frame()) \
    EXPECT(now_us(loop) < deadline)

static TwLockstepInfo table(void) {
    TwLockstepInfo info;
    check(tw_lockstep_info_default(&info, sizeof info));
    check(tw_server_get_lockstep_info(server, map, &info));
    return info;
}

static void create_map(void) {
    TwLockstepConfig lockstep;
    check(tw_lockstep_config_default(&lockstep, sizeof lockstep));
    lockstep.turn_rate = 200;
    lockstep.players_to_start = 2;
    lockstep.max_players = SEATS;
    lockstep.has_snapshot_after = 1;
    lockstep.snapshot_after = 20;

    TwMapConfig config;
    check(tw_map_config_default(&config, sizeof config));
    config.lockstep = &lockstep;
    check(tw_server_create_map(server, &config, &map));
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    const char *path = argv[1];
    open_stage(0, false);
    create_map();
    check(tw_server_record(server, map, path));
    players[player_count++].client = connect_with(0);
    players[player_count++].client = connect_with(0);
    RUN_UNTIL(players[0].turn >= 50 && players[1].turn >= 50);

    players[player_count++].client = connect_with(0);
    RUN_UNTIL(table().players == 7);
    TwTurn last = table().turn + 50;
    RUN_UNTIL(table().turn >= last);
    check(tw_server_set_paused(server, map, 1));
    last = table().turn;
    RUN_UNTIL(players[0].turn == last && players[1].turn == last && players[2].turn == last);
    check(tw_server_stop_recording(server, map));
    EXPECT(players[2].began_at >= 50);

    TwReplayInfo info;
    check(tw_replay_info_default(&info, sizeof info));
    check(tw_replay_info_load(path, &info));
    EXPECT(info.turns == last && info.joins == SEATS && info.checksums >= 5 && info.desync == 0);
    Player *replay = &players[player_count++];
    check(tw_loop_play_replay(loop, path, NULL, &replay->client));
    check(tw_client_set_replay_speed(replay->client, 100));
    RUN_UNTIL(replay->has_ended);

    for (uint32_t i = 0; i < GUESTS; i++) {
        EXPECT(players[i].turn == last && memcmp(&players[i].world, &players[0].world, sizeof(World)) == 0);
    }
    for (TwSeat seat = 0; seat < SEATS; seat++) {
        EXPECT(replay->world.places[seat].x != 0);
    }
    check(tw_library_close());
    puts("all passed");
    return 0;
}
