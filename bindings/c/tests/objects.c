// Objects, from C, over loopback sockets. It prints the name of each scenario that has passed.
#include "stage.h"

static const char SCHEMA[] = "[[kind]]\n name = 'chest'\n client_spawn = true\n requests = 'grant'\n"
                             "visibility = 'always'\n"
                             "[[kind.variable]]\n name = 'coins'\n type = 'list<u8>(8)'\n writer = 'owner'\n"
                             "[[kind.variable]]\n name = 'tools'\n type = 'dictionary<string, i16>(8)'\n"
                             "[[kind.rpc]]\n name = 'carve'\n parameters = ['string(32)']\n relay = true\n"
                             "buffer = 'all'\n"
                             "[[kind]]\n name = 'torch'\n requests = 'ask'\n"
                             "[[kind.variable]]\n name = 'fuel'\n type = 'u8'\n"
                             "[[kind]]\n name = 'runner'\n on_leave = 60\n visibility = 'always'\n"
                             "[kind.pose]\n authority = 'owner'\n";

static TwSchema schema;
static TwKindId chest, torch, runner;
static TwVariableId coins, tools;
static TwRpcId carve;

static TwSpawn spawn_of(TwKindId kind) {
    TwSpawn spawn;
    check(tw_spawn_default(&spawn, sizeof spawn));
    spawn.kind = kind;
    return spawn;
}

static TwEntityId place(TwSpawn spawn) {
    TwEntityId entity;
    check(tw_server_spawn(server, map, &spawn, &entity));
    return entity;
}

static Guest newcomer(void) {
    return admit(connect_with(0));
}

static void a_client_spawns_and_both_sides_edit(void) {
    Guest ada = newcomer(), bob = newcomer();
    TwSpawn spawn = spawn_of(chest);
    TwEntityId entity, extra;
    TwValue items[] = {tw_value_int(3), tw_value_int(5)};
    TwValue list = tw_value_list(items, 2);
    spawn.variables = &coins;
    spawn.values = &list;
    spawn.value_count = 1;
    check(tw_client_spawn(ada.client, &spawn, &entity));
    const Seen *seen = AWAIT(server, SERVER_SPAWNED);
    EXPECT(seen->event.entity == entity && seen->event.peer == ada.peer && seen->details.kind == chest);
    seen = AWAIT(bob.client, ENTERED);
    EXPECT(seen->event.entity == entity && seen->event.peer == ada.peer);
    EXPECT_TEXT(seen->text, "[3 5] {}");
    EXPECT(tw_variable_index(coins) == 0 && tw_variable_index(tools) == 1);
    TwVariableId fuel;
    check(tw_schema_get_variable_id(schema, torch, "fuel", &fuel));
    EXPECT(fuel != 0 && tw_variable_index(fuel) == 0);

    TwValue index = tw_value_int(1), four = tw_value_int(4), found;
    check(tw_client_edit_variable(ada.client, entity, coins, TW_EDIT_TYPE_INSERT, &index, &four));
    EXPECT_TEXT(AWAIT(server, SERVER_CHANGED)->text, "1 - 4");
    seen = AWAIT(bob.client, CHANGED);
    EXPECT(seen->details.variable == coins && seen->details.change == TW_CHANGE_INSERTED);
    check(tw_client_get_variable(bob.client, entity, coins, &found));
    EXPECT_TEXT(show(&found, 1), "[3 4 5]");
    EXPECT(tw_client_set_variable(bob.client, entity, coins, &list) == TW_STATUS_NOT_OWNER);

    TwValue axe = tw_value_string("axe"), saw = tw_value_string("saw");
    check(tw_server_edit_variable(server, entity, tools, TW_EDIT_TYPE_PUT, &axe, &four));
    EXPECT_TEXT(AWAIT(bob.client, CHANGED)->text, "axe - 4");
    check(tw_client_get_item(bob.client, entity, tools, &axe, &found));
    EXPECT_TEXT(show(&found, 1), "4");
    check(tw_server_get_item(server, entity, tools, &saw, &found));
    EXPECT(found.tag == TW_VALUE_TAG_NONE);
    check(tw_server_edit_variable(server, entity, tools, TW_EDIT_TYPE_REMOVE, &axe, NULL));
    EXPECT_TEXT(AWAIT(bob.client, CHANGED)->text, "axe 4 -");

    check(tw_client_spawn(ada.client, &spawn, &extra));
    seen = AWAIT(ada.client, DENIED);
    EXPECT(seen->details.action == TW_PEER_ACTION_SPAWN && seen->details.denial == TW_DENIAL_LIMIT_REACHED);
    EXPECT(AWAIT(server, SERVER_DENIED)->event.peer == ada.peer);
    check(tw_client_despawn(ada.client, entity));
    EXPECT(AWAIT(server, SERVER_DESPAWNED)->event.entity == entity);
    EXPECT(AWAIT(bob.client, LEFT)->details.kind == chest);
}

static void a_late_joiner_gets_relayed_calls(void) {
    Guest ada = newcomer();
    TwSpawn spawn = spawn_of(chest);
    TwEntityId entity;
    const char *lines[] = {"first", "second"};
    check(tw_client_spawn(ada.client, &spawn, &entity));
    for (int i = 0; i < 2; i++) {
        TwValue line = tw_value_string(lines[i]);
        check(tw_client_call(ada.client, entity, carve, TW_TARGET_OTHERS, 0, &line, 1));
        const Seen *seen = AWAIT(server, SERVER_CALLED);
        EXPECT(seen->details.rpc == carve && seen->details.target == TW_TARGET_OTHERS);
    }
    Guest bob = newcomer();
    for (int i = 0; i < 2; i++) {
        const Seen *seen = AWAIT(bob.client, CALLED);
        EXPECT(seen->event.entity == entity && seen->event.peer == ada.peer);
        EXPECT_TEXT(seen->text, lines[i]);
    }
    NONE_YET(ada.client, CALLED);
    uint32_t count;
    check(tw_server_remove_buffered_from(server, 0, &count));
    EXPECT(count == 0);
    check(tw_server_remove_buffered(server, entity, TW_NO_ID, &count));
    EXPECT(count == 2);
}

static void one_of_two_wins_a_race(void) {
    Guest ada = newcomer(), bob = newcomer();
    TwEntityId entity = place(spawn_of(chest));
    AWAIT(ada.client, ENTERED);
    AWAIT(bob.client, ENTERED);
    check(tw_client_request_ownership(ada.client, entity));
    check(tw_client_request_ownership(bob.client, entity));
    TwPeerId owner = AWAIT(server, SERVER_OWNER_CHANGED)->event.peer;
    Guest winner = owner == ada.peer ? ada : bob, loser = owner == ada.peer ? bob : ada;
    const Seen *seen = AWAIT(loser.client, DENIED);
    EXPECT(seen->details.action == TW_PEER_ACTION_REQUEST && seen->details.denial == TW_DENIAL_TAKEN);
    EXPECT(AWAIT(loser.client, OWNER_CHANGED)->event.peer == winner.peer);
    check(tw_client_set_locked(winner.client, entity, 1));
    EXPECT(AWAIT(loser.client, LOCK_CHANGED)->details.is_locked);
    check(tw_client_give_ownership(winner.client, entity, loser.peer));
    seen = AWAIT(loser.client, OWNER_CHANGED);
    EXPECT(seen->event.peer == loser.peer && seen->details.previous_owner == winner.peer);
}

static void the_game_answers_a_request(void) {
    Guest ada = newcomer();
    TwEntityId entity = place(spawn_of(torch)), owned;
    uint32_t is_owner, count;
    check(tw_server_set_visibility(server, entity, TW_VISIBILITY_ALWAYS));
    AWAIT(ada.client, ENTERED);
    check(tw_client_request_ownership(ada.client, entity));
    EXPECT(AWAIT(server, SERVER_OWNERSHIP_REQUESTED)->event.entity == entity);
    check(tw_server_answer_request(server, ada.peer, entity, 1, &is_owner));
    check(tw_server_list_owned(server, ada.peer, &owned, 1, &count));
    EXPECT(is_owner && count == 1 && owned == entity);
    check(tw_server_set_player(server, ada.peer, entity));
    EXPECT(AWAIT(ada.client, LOCAL_PLAYER_CHANGED)->event.entity == entity);
    check(tw_server_despawn_owned(server, ada.peer, &count));
    EXPECT(count == 1 && AWAIT(ada.client, LOCAL_PLAYER_CHANGED)->event.entity == 0);
}

static void the_rules_decide_who_sees(void) {
    Guest ada = newcomer();
    TwSpawn spawn = spawn_of(torch);
    spawn.pose.position.x = 500;
    TwEntityId far = place(spawn);
    spawn = spawn_of(chest);
    spawn.group = 1;
    TwEntityId grouped = place(spawn);
    uint32_t is_visible;
    TwValue line = tw_value_string("psst");
    check(tw_server_is_visible(server, ada.peer, grouped, &is_visible));
    EXPECT(!is_visible);
    EXPECT(tw_server_call(server, grouped, carve, TW_TARGET_PEER, ada.peer, &line, 1) == TW_STATUS_NOT_SEEN);
    check(tw_client_switch_group(ada.client, 1, 1));
    EXPECT(AWAIT(ada.client, ENTERED)->event.entity == grouped);
    check(tw_server_set_override(server, ada.peer, grouped, TW_OVERRIDE_HIDDEN));
    EXPECT(AWAIT(ada.client, LEFT)->event.entity == grouped);

    check(tw_server_set_view_centre(server, ada.peer, 0, &(TwVec3){490, 0, 0}));
    EXPECT(AWAIT(ada.client, ENTERED)->event.entity == far);
    check(tw_client_sees(ada.client, far, &is_visible));
    EXPECT(is_visible);
    check(tw_server_set_view_radius(server, ada.peer, torch, 5));
    EXPECT(AWAIT(ada.client, LEFT)->event.entity == far);
}

static void a_child_follows_its_parent_to_another_map(void) {
    Guest ada = newcomer();
    TwSpawn spawn = spawn_of(chest);
    spawn.pose.position.x = 2;
    spawn.scene_key = 77;
    TwEntityId parent = place(spawn);
    EXPECT(AWAIT(ada.client, ENTERED)->details.scene_key == 77);
    spawn.scene_key = 0;
    spawn.parent = parent;
    TwEntityId child = place(spawn);
    TwPose pose;
    EXPECT(AWAIT(ada.client, ENTERED)->details.parent == parent);
    check(tw_client_get_map_poses(ada.client, &child, &pose, 1));
    EXPECT(pose.position.x > 3.99f && pose.position.x < 4.01f);

    TwMapId attic;
    TwEntityInfo info;
    check(tw_server_create_map(server, NULL, &attic));
    check(tw_server_move_entity(server, parent, attic, &pose));
    check(tw_entity_info_default(&info, sizeof info));
    check(tw_server_get_entity_info(server, child, &info));
    EXPECT(info.map == attic && info.parent == parent && info.kind == chest);
    check(tw_server_remove_map(server, map));
    EXPECT(AWAIT(ada.client, MAP_LEFT)->event.map == map);
}

static void the_last_write_comes_before_a_peer_leaves_the_map(void) {
    Guest ada = newcomer();
    TwEntityId entity = place(spawn_of(chest));
    AWAIT(ada.client, ENTERED);
    TwValue axe = tw_value_string("axe"), four = tw_value_int(4);
    check(tw_server_edit_variable(server, entity, tools, TW_EDIT_TYPE_PUT, &axe, &four));
    check(tw_server_leave_map(server, ada.peer));
    const Seen *left = AWAIT(ada.client, MAP_LEFT), *changed = AWAIT(ada.client, CHANGED);
    EXPECT_TEXT(changed->text, "axe - 4");
    EXPECT(changed < left);
}

static void an_entity_that_waits_for_its_user_stands_still(void) {
    Guest ada = newcomer();
    check(tw_server_set_user(server, ada.peer, "ada"));
    TwSpawn spawn = spawn_of(runner);
    spawn.owner = ada.peer;
    spawn.pose.velocity.x = 6;
    TwEntityId entity = place(spawn);
    TwPose pose;
    AWAIT(ada.client, ENTERED);
    check(tw_server_get_poses(server, &entity, &pose, 1));
    EXPECT(pose.velocity.x > 5);
    check(tw_client_disconnect(ada.client));
    AWAIT(server, SERVER_DISCONNECTED);
    check(tw_server_get_poses(server, &entity, &pose, 1));
    EXPECT(pose.velocity.x == 0);
}

static void the_roster_shows_everyone(void) {
    Guest ada = newcomer();
    check(tw_server_set_roster_data(server, ada.peer, (const uint8_t *)"Ada", 3));
    Guest bob = newcomer();
    const Seen *seen = AWAIT(bob.client, ROSTER_JOINED);
    EXPECT(seen->event.peer == ada.peer && seen->event.map == map && seen->details.is_ready);
    EXPECT_TEXT(seen->text, "Ada");
    TwRosterBatch roster;
    check(tw_client_get_roster(bob.client, &roster));
    const TwRosterEntry *first = TW_BATCH_AT(TwRosterEntry, roster, 0);
    EXPECT(roster.count == 2 && first->peer == ada.peer && first->data_size == 3 && !memcmp(first->data, "Ada", 3));

    check(tw_server_send_to_peers(server, &bob.peer, 1, TW_CHANNEL_RELIABLE, (const uint8_t *)"you", 3));
    check(tw_server_send_to_map(server, map, TW_CHANNEL_RELIABLE, (const uint8_t *)"all", 3));
    EXPECT_TEXT(AWAIT(ada.client, MESSAGE)->text, "all");
    EXPECT_TEXT(AWAIT(bob.client, MESSAGE)->text, "you");
    check(tw_client_disconnect(ada.client));
    EXPECT(AWAIT(bob.client, ROSTER_LEFT)->event.peer == ada.peer);
}

static void another_schema_is_refused_with_the_difference(void) {
    TwSchema other;
    TwKind kind;
    TwKindId id;
    check(tw_client_get_schema(newcomer().client, &other));
    admit(connect_with(other));
    check(tw_kind_default(&kind, sizeof kind));
    kind.name = "dragon";
    check(tw_schema_add_kind(other, &kind, NULL, &id));
    const Seen *seen = AWAIT(connect_with(other), REFUSED);
    EXPECT(seen->event.reason == TW_REASON_SCHEMA_MISMATCH);
    EXPECT_TEXT(seen->text, "the client has kind \"dragon\", which the server lacks");
    check(tw_schema_destroy(other));
}

static Guest host_player(void) {
    TwClient client;
    TwLinkStats stats;
    check(tw_server_join(server, NULL, &client));
    Guest host = admit(client);
    check(tw_link_stats_default(&stats, sizeof stats));
    check(tw_client_get_link_stats(client, &stats));
    EXPECT(stats.transport == TW_TRANSPORT_LOCAL);
    return host;
}

static void a_host_plays_with_a_remote_client(void) {
    Guest host = host_player(), bob = newcomer();
    TwSpawn spawn = spawn_of(chest);
    TwEntityId entity;
    check(tw_client_spawn(host.client, &spawn, &entity));
    const Seen *seen = AWAIT(bob.client, ENTERED);
    EXPECT(seen->event.entity == entity && seen->event.peer == host.peer);
}

static void a_game_runs_offline(void) {
    TwAddress address;
    open_stage(schema, true);
    EXPECT(tw_server_get_address(server, &address) == TW_STATUS_INVALID_OPERATION);
    TwEntityId entity = place(spawn_of(chest));
    EXPECT(AWAIT(host_player().client, ENTERED)->event.entity == entity);
}

typedef struct Door {
    uint32_t is_open;
    float angle;
} Door;

static TwStatus serialize_door(TwBitStream *stream, Door *door) {
    TwStatus status = tw_bit_stream_bool(stream, &door->is_open);
    return status != TW_STATUS_OK ? status : tw_bit_stream_quantised(stream, &door->angle, 0, 120, 1);
}

static void one_function_writes_and_reads_bits(void) {
    Door door = {1, 45.2f}, copy = {0, 0};
    uint8_t buffer[16];
    TwBitStream writer = tw_bit_stream_writer(buffer, sizeof buffer);
    check(serialize_door(&writer, &door));
    TwBitStream reader = tw_bit_stream_reader(buffer, tw_bit_stream_size(&writer));
    check(serialize_door(&reader, &copy));
    EXPECT(writer.position == 8 && copy.is_open && copy.angle == 45);
    EXPECT(serialize_door(&reader, &copy) == TW_STATUS_MALFORMED);
}

#define RUN(scenario) (open_stage(schema, false), scenario(), puts(#scenario))

int main(void) {
    check(tw_schema_from_toml(SCHEMA, &schema));
    check(tw_schema_get_kind_id(schema, "chest", &chest));
    check(tw_schema_get_kind_id(schema, "torch", &torch));
    check(tw_schema_get_kind_id(schema, "runner", &runner));
    check(tw_schema_get_variable_id(schema, chest, "coins", &coins));
    check(tw_schema_get_variable_id(schema, chest, "tools", &tools));
    check(tw_schema_get_rpc_id(schema, chest, "carve", &carve));
    RUN(a_client_spawns_and_both_sides_edit);
    RUN(a_late_joiner_gets_relayed_calls);
    RUN(one_of_two_wins_a_race);
    RUN(the_game_answers_a_request);
    RUN(the_rules_decide_who_sees);
    RUN(a_child_follows_its_parent_to_another_map);
    RUN(the_last_write_comes_before_a_peer_leaves_the_map);
    RUN(an_entity_that_waits_for_its_user_stands_still);
    RUN(the_roster_shows_everyone);
    RUN(another_schema_is_refused_with_the_difference);
    RUN(a_host_plays_with_a_remote_client);
    RUN(a_game_runs_offline);
    RUN(one_function_writes_and_reads_bits);
    check(tw_library_close());
    puts("all passed");
    return 0;
}
