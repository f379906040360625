// Tickwire's C interface. Link with tickwire_native. The manual is docs/c.md.
//
// Start     Call tw_abi_check(TW_ABI_VERSION, TW_ABI_REVISION) first.
// Results   Every call returns a TwStatus. After a failure, tw_error_get_message says what to do.
// Handles   A stale, foreign or zero handle gets TW_STATUS_INVALID_HANDLE. A loop and its servers and clients serve
//           one thread at a time; a second thread waits.
// Pointers  A pointer is null, which is refused unless stated otherwise, or valid for the whole call for as many
//           elements as its count says. An empty array may be null. What a call writes overlaps no other argument.
//           Text is UTF-8 and ends with a zero byte. Inputs are copied during the call.
// Structs   One that starts with `size` may grow: pass it to its _default call before any other. Every other struct
//           says that it never grows, or that it may: use those through the library's pointers, and TW_BATCH_AT.
// Enums     A later library can give values that this header lacks. Skip such an event. Such a status is a failure.
// Limits    A TW_MAX_ value is this release's. Unless it says otherwise, a later library may allow more.
// Lists     A call that lists ids writes as many as fit in `capacity`, and sets `count` to how many there are.
// Units     Metres, and microseconds in every name that ends in _us. A flag is a uint32_t: 0 is no, 1 is yes.

#ifndef TICKWIRE_H
#define TICKWIRE_H

// Written by cbindgen from ffi/src. ffi/README.md says how to write it again.

#include <stdint.h>
#include <string.h>

/// A pointer to element `index` of a batch, such as a TwEventBatch, whose elements are of type `Type`.
#define TW_BATCH_AT(Type, batch, index) \
    ((const Type *)(const void *)((const char *)(batch).first + (uintptr_t)(batch).stride * (index)))

/// The version of this interface. It changes only when a program built for the last one would break.
#define TW_ABI_VERSION 1

/// How many releases of this version have added to it. A program needs a library of its header's revision or later.
#define TW_ABI_REVISION 1

/// Every peer, in a sum of what a report should hold.
#define TW_REPORT_PEERS 1

/// Every map with its entities, in a sum of what a report should hold.
#define TW_REPORT_ENTITIES 2

/// The port of an address that names none.
#define TW_DEFAULT_PORT 4585

/// The UDP port that hosts hear LAN searches on, unless a game chooses another.
#define TW_DEFAULT_LAN_PORT 4584

/// The port of a rendezvous service whose address names none.
#define TW_DEFAULT_RENDEZVOUS_PORT 4583

/// The size of the longest name in an announcement.
#define TW_MAX_LISTING_NAME_BYTES 64

/// The most data that an announcement holds.
#define TW_MAX_LISTING_DATA_BYTES 128

/// The most games that one search lists.
#define TW_MAX_FOUND_GAMES 1000

/// The size of the largest reliable message.
#define TW_MAX_MESSAGE_BYTES 16777216

/// The size of the largest unreliable message.
#define TW_MAX_UNRELIABLE_BYTES 8192

/// The most channels that a server can declare.
#define TW_MAX_CHANNELS 16

/// The size of the largest packet that a game is given to carry. No release changes it.
#define TW_MAX_PACKET_BYTES 1200

/// The size of the largest payload that a client can show when it asks to join.
#define TW_MAX_PAYLOAD_BYTES 4096

/// The size of the longest user id in a ticket.
#define TW_MAX_USER_BYTES 128

/// The most bytes of the game's own that a ticket holds.
#define TW_MAX_TICKET_DATA_BYTES 2048

/// A size that no signed ticket exceeds.
#define TW_MAX_TICKET_BYTES 2432

/// The most kinds in a schema.
#define TW_MAX_KINDS 2048

/// The most variables of one kind, and the most RPCs.
#define TW_MAX_MEMBERS 256

/// The most bytes that the variables of one entity take together, and the arguments of one call.
#define TW_MAX_VALUE_BYTES 262144

/// The most entities in a line from a root down to a descendant.
#define TW_MAX_DEPTH 8

/// The most groups that one peer can have switched on.
#define TW_MAX_GROUPS 1024

/// The most calls that one entity keeps.
#define TW_MAX_BUFFERED_CALLS 1024

/// The most bytes that the arguments of those calls take together.
#define TW_MAX_BUFFERED_BYTES 131072

/// The most bytes that the roster shows beside one peer.
#define TW_MAX_ROSTER_BYTES 256

/// The most entities that one peer can see.
#define TW_MAX_VIEW 262144

/// The most child poses that a kind has.
#define TW_MAX_CHILD_POSES 8

/// The size of the largest input.
#define TW_MAX_INPUT_BYTES 256

/// The most players of one lockstep map. No release changes it.
#define TW_MAX_SEATS 64

/// The size of the largest input that a lockstep map can allow.
#define TW_MAX_TURN_INPUT_BYTES 1024

/// The size of the largest snapshot that a lockstep map can allow.
#define TW_MAX_SNAPSHOT_BYTES 15728640

/// How much a `TwMoment` grows from one tick to the next.
#define TW_MOMENTS_PER_TICK 65536

/// The x axis, in a sum of axes.
#define TW_AXIS_X 1

/// The y axis, in a sum of axes.
#define TW_AXIS_Y 2

/// The z axis, in a sum of axes.
#define TW_AXIS_Z 4

/// No kind, variable, RPC or seat. Their ids start at 0, so that cannot stand for none.
#define TW_NO_ID 4294967295

/// How a call ended.
enum TwStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It succeeded.
    TW_STATUS_OK = 0,
    /// A failure that has no code of its own. The message says more.
    TW_STATUS_UNKNOWN = 1,
    /// The handle is zero, destroyed, or of another type.
    TW_STATUS_INVALID_HANDLE = 2,
    /// A pointer is null or misaligned, text is not UTF-8, a number is not one of its enum's values, or a
    /// `reserved` field is not 0.
    TW_STATUS_INVALID_ARGUMENT = 3,
    /// A struct's size is not one that this library knows.
    TW_STATUS_INVALID_SIZE = 4,
    /// The library hit a bug of its own, and has poisoned the handle that was in use.
    TW_STATUS_PANICKED = 5,
    /// An earlier call on this handle, or on its loop, panicked. It can only be destroyed.
    TW_STATUS_POISONED = 6,
    /// A setting is out of range.
    TW_STATUS_INVALID_CONFIG = 7,
    /// The address cannot be parsed.
    TW_STATUS_INVALID_ADDRESS = 8,
    /// Something else listens at the address.
    TW_STATUS_ADDRESS_IN_USE = 9,
    /// The operating system refused.
    TW_STATUS_IO = 10,
    /// No such peer is connected.
    TW_STATUS_UNKNOWN_PEER = 11,
    /// There is no such map.
    TW_STATUS_UNKNOWN_MAP = 12,
    /// There is no such entity, or it is out of view.
    TW_STATUS_UNKNOWN_ENTITY = 13,
    /// There is no such channel.
    TW_STATUS_UNKNOWN_CHANNEL = 14,
    /// The message is larger than its channel allows.
    TW_STATUS_MESSAGE_TOO_LARGE = 15,
    /// The send queue is full, and the message was not taken. Try again after a later poll.
    TW_STATUS_QUEUE_FULL = 16,
    /// The client is not connected.
    TW_STATUS_NOT_CONNECTED = 17,
    /// The client does not own the entity.
    TW_STATUS_NOT_OWNER = 18,
    /// The pose is not finite, or lies outside the map.
    TW_STATUS_INVALID_POSE = 19,
    /// The call makes no sense in the present state.
    TW_STATUS_INVALID_OPERATION = 20,
    /// A stated limit would be passed.
    TW_STATUS_LIMIT_REACHED = 21,
    /// A key, or a file of keys or spent tickets, cannot be used.
    TW_STATUS_INVALID_KEY = 22,
    /// A file cannot be read or written.
    TW_STATUS_FILE = 23,
    /// A schema cannot be built or read, or does not have what was asked for.
    TW_STATUS_INVALID_SCHEMA = 24,
    /// A value does not fit its type, or names no item of a list or a dictionary.
    TW_STATUS_INVALID_VALUE = 25,
    /// The schema or the map does not let a client do this.
    TW_STATUS_NOT_ALLOWED = 26,
    /// A call is for one peer, which does not see the entity.
    TW_STATUS_NOT_SEEN = 27,
    /// A bit stream ended too soon, or holds what no writer could have written.
    TW_STATUS_MALFORMED = 28,
    /// An input for a turn is too large, too far ahead, or not the first for its turn.
    TW_STATUS_INVALID_TURN_INPUT = 29,
    /// A file is no replay, is damaged, or is from another game or a newer Tickwire.
    TW_STATUS_INVALID_REPLAY = 30,
    /// The library is of another ABI version than the program's header, or is older than that header.
    TW_STATUS_ABI_MISMATCH = 31,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwStatus TwStatus;
#else
typedef int32_t TwStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Where a client is in its life.
enum TwClientState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It was refused, or its connection has ended.
    TW_CLIENT_STATE_DISCONNECTED = 0,
    /// It is trying to join.
    TW_CLIENT_STATE_CONNECTING = 1,
    /// It has joined.
    TW_CLIENT_STATE_CONNECTED = 2,
    /// It is delivering what it had queued, and will then leave.
    TW_CLIENT_STATE_DISCONNECTING = 3,
    /// The server has gone silent, and it is looking for a way back. It can still queue messages.
    TW_CLIENT_STATE_RESUMING = 4,
    /// The server has sent it to another. What it sends meanwhile counts only if it comes back.
    TW_CLIENT_STATE_HANDING_OFF = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwClientState TwClientState;
#else
typedef uint32_t TwClientState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What carries a connection.
enum TwTransport
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The statistics have not been filled in.
    TW_TRANSPORT_NONE = 0,
    /// UDP.
    TW_TRANSPORT_UDP = 1,
    /// TCP.
    TW_TRANSPORT_TCP = 2,
    /// A transport of the game's own.
    TW_TRANSPORT_CUSTOM = 3,
    /// Memory, between a server and a client of the same loop.
    TW_TRANSPORT_LOCAL = 4,
    /// A rendezvous service's relay.
    TW_TRANSPORT_RELAY = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwTransport TwTransport;
#else
typedef uint32_t TwTransport;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How much a log line matters.
enum TwLogLevel
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// As a setting, keeps no lines. No line has this level.
    TW_LOG_LEVEL_OFF = 0,
    /// Something failed.
    TW_LOG_LEVEL_ERROR = 1,
    /// Something may need attention.
    TW_LOG_LEVEL_WARN = 2,
    /// An ordinary milestone.
    TW_LOG_LEVEL_INFO = 3,
    /// Detail for finding a fault.
    TW_LOG_LEVEL_DEBUG = 4,
    /// Everything.
    TW_LOG_LEVEL_TRACE = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwLogLevel TwLogLevel;
#else
typedef uint32_t TwLogLevel;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What happened. Types that start with Server come from a server, and the others from a client.
enum TwEventType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// An event that this interface has no form for. Skip it, like any type that is newer than your program.
    TW_EVENT_TYPE_UNKNOWN = 0,
    /// A peer has joined. Sets: peer.
    TW_EVENT_TYPE_SERVER_CONNECTED = 1,
    /// A newcomer did not get in. Sets: address, reason, text, and peer if it was held for approval.
    TW_EVENT_TYPE_SERVER_REFUSED = 2,
    /// A peer has gone. Sets: peer, reason, text, user.
    TW_EVENT_TYPE_SERVER_DISCONNECTED = 3,
    /// A peer sent a message. Sets: peer, channel, data.
    TW_EVENT_TYPE_SERVER_MESSAGE = 4,
    /// A peer moved an entity that it owns. Sets: peer, entity, time, pose.
    TW_EVENT_TYPE_SERVER_MOVED = 5,
    /// A peer asked for what it has no right to, or sent something malformed. Sets: peer, entity or 0, action, denial.
    TW_EVENT_TYPE_SERVER_DENIED = 6,
    /// A newcomer is held for the game to accept or refuse. Sets: peer, and data, which is its payload.
    TW_EVENT_TYPE_SERVER_REQUESTED = 7,
    /// A peer has gone silent, and keeps its id, its entities and its queues while it may resume. Sets: peer.
    TW_EVENT_TYPE_SERVER_SUSPENDED = 8,
    /// A suspended peer is back, and has lost no reliable message. Sets: peer.
    TW_EVENT_TYPE_SERVER_RESUMED = 9,
    /// A peer has loaded its map, and gets the entities from now on. Sets: peer, map.
    TW_EVENT_TYPE_SERVER_READY = 10,
    /// A peer spawned an entity. Sets: peer, entity, kind.
    TW_EVENT_TYPE_SERVER_SPAWNED = 11,
    /// An entity is gone: its owner despawned it, or left. Sets: entity, kind, and peer if one despawned it.
    TW_EVENT_TYPE_SERVER_DESPAWNED = 12,
    /// An entity has a new owner, and not by the game's own call. Sets: entity, previous_owner, and peer, the owner.
    TW_EVENT_TYPE_SERVER_OWNER_CHANGED = 13,
    /// A peer asks to own an entity. Answer within five seconds. Sets: peer, entity.
    TW_EVENT_TYPE_SERVER_OWNERSHIP_REQUESTED = 14,
    /// An entity has a new parent, and not by the game's own call. Sets: entity, parent, and peer if one asked for it.
    TW_EVENT_TYPE_SERVER_PARENT_CHANGED = 15,
    /// An owner wrote a variable. Sets: peer, entity, kind, variable, change, and values: the key, the old and the new.
    TW_EVENT_TYPE_SERVER_CHANGED = 16,
    /// A peer called an RPC. Sets: peer, entity, viewpoint, kind, rpc, target, target_peer, and values: the arguments.
    TW_EVENT_TYPE_SERVER_CALLED = 17,
    /// Enough players are ready in a lockstep map, and have been given their seats. Sets: map.
    TW_EVENT_TYPE_SERVER_TURNS_STARTED = 18,
    /// A player has lost its seat, by holding the game up or by falling behind the log, and stays as a spectator. Sets:
    /// map, peer, seat, and turn: the first without it.
    TW_EVENT_TYPE_SERVER_SEAT_LOST = 19,
    /// The players' checksums differ. Sets: map, turn, which is the first that is known to be bad, and seats: those who
    /// differ from the largest group, or all if no group is the largest.
    TW_EVENT_TYPE_SERVER_DESYNC = 20,
    /// A player has paused a lockstep map, or resumed it. Sets: map, peer, is_paused.
    TW_EVENT_TYPE_SERVER_PAUSE_CHANGED = 21,
    /// A replay file could not be written, and ends here. The game goes on. Sets: map, text.
    TW_EVENT_TYPE_SERVER_RECORDING_FAILED = 22,
    /// The rendezvous service has registered the server, for the first time or after it was lost. Sets: text, which is
    /// the join code.
    TW_EVENT_TYPE_SERVER_REGISTERED = 23,
    /// The rendezvous service cannot be reached, or refuses. The server keeps trying. Sets: text.
    TW_EVENT_TYPE_SERVER_REGISTRATION_LOST = 24,
    /// The other server has refused a peer that was handed off, which is back in the game. Sets: peer, reason, text.
    TW_EVENT_TYPE_SERVER_HANDOFF_REFUSED = 25,
    /// A hand-off's time is over with no outcome. The peer stays frozen until there is one, or the game takes it back
    /// or kicks it. Sets: peer.
    TW_EVENT_TYPE_SERVER_HANDOFF_UNANSWERED = 26,
    /// The client has joined. Sets: peer, which is its own id.
    TW_EVENT_TYPE_CONNECTED = 256,
    /// The client could not join. Sets: reason, text.
    TW_EVENT_TYPE_REFUSED = 257,
    /// The connection has ended. Sets: reason, text.
    TW_EVENT_TYPE_DISCONNECTED = 258,
    /// The server sent a message. Sets: channel, data.
    TW_EVENT_TYPE_MESSAGE = 259,
    /// The client has been sent to a map. Load it, and say that the client is ready. Sets: map, has_player, and
    /// text: its name.
    TW_EVENT_TYPE_MAP_ENTERED = 260,
    /// The client has left its map. Sets: map.
    TW_EVENT_TYPE_MAP_LEFT = 261,
    /// An entity came into view. Sets: entity, kind, pose, tick, is_player, is_locked, parent, scene_key, peer, which
    /// is its owner or 0, and values: its variables, in the order of the schema.
    TW_EVENT_TYPE_ENTERED = 262,
    /// An entity in view moved. Sets: entity, time, is_teleport, pose, tick.
    TW_EVENT_TYPE_MOVED = 263,
    /// An entity went out of view, or was despawned. Sets: entity, kind.
    TW_EVENT_TYPE_LEFT = 264,
    /// The server has gone silent. The client keeps its view and its queues, and tries to resume.
    TW_EVENT_TYPE_SUSPENDED = 265,
    /// The connection is back, and has lost no reliable message.
    TW_EVENT_TYPE_RESUMED = 266,
    /// A variable has changed. Sets: entity, kind, variable, change, tick, and values: the key, the old and the new.
    TW_EVENT_TYPE_CHANGED = 267,
    /// An RPC was called. Sets: entity, kind, rpc, tick, peer, which is the caller or 0, and values: the arguments.
    TW_EVENT_TYPE_CALLED = 268,
    /// An entity has a new owner. Sets: entity, previous_owner, and peer, which is the owner or 0.
    TW_EVENT_TYPE_OWNER_CHANGED = 269,
    /// An entity has been locked or unlocked. Sets: entity, is_locked.
    TW_EVENT_TYPE_LOCK_CHANGED = 270,
    /// An entity has a new parent. Sets: entity, parent, pose, tick.
    TW_EVENT_TYPE_PARENT_CHANGED = 271,
    /// The client's player has come into view or left it, or is another entity now. Sets: entity, or 0.
    TW_EVENT_TYPE_LOCAL_PLAYER_CHANGED = 272,
    /// The server did not do what the client asked. Sets: entity or 0, action, denial.
    TW_EVENT_TYPE_DENIED = 273,
    /// The roster has a new peer. Sets: peer, map, is_ready, data.
    TW_EVENT_TYPE_ROSTER_JOINED = 274,
    /// A peer's line in the roster has changed. Sets: peer, map, is_ready, data.
    TW_EVENT_TYPE_ROSTER_CHANGED = 275,
    /// A peer has left the roster. Sets: peer.
    TW_EVENT_TYPE_ROSTER_LEFT = 276,
    /// The server's state of a predicted entity differs from the client's, so take the correction. Sets: entity, tick.
    TW_EVENT_TYPE_MISPREDICTED = 277,
    /// A predicted spawn is the server's entity from now on. Stop moving it, and show its samples. Sets: entity.
    TW_EVENT_TYPE_TAKEN_OVER = 278,
    /// A lockstep map's turns follow. Put the game into the state after a turn, whatever it has run before. Sets: turn,
    /// and data: that state as another player supplied it, or nothing for the game's first state.
    TW_EVENT_TYPE_TURNS_FOLLOW = 279,
    /// The client has been given a seat, or has none any more. The turns say when the game takes that up. Sets: seat.
    TW_EVENT_TYPE_SEAT_CHANGED = 280,
    /// A turn is a quarter of a second overdue. Sets: seats, whose inputs are missing. With none, the wait is over.
    TW_EVENT_TYPE_WAITING = 281,
    /// The lockstep map has been paused or resumed. Sets: is_paused.
    TW_EVENT_TYPE_PAUSE_CHANGED = 282,
    /// One of the client's inputs came after its turn was sealed. Sets: turn, moved_to.
    TW_EVENT_TYPE_INPUT_LATE = 283,
    /// Checksums differ, for a player or for this client. Sets: turn and seats, as on the server, and is_own.
    TW_EVENT_TYPE_DESYNC = 284,
    /// A newcomer needs the game's state. Supply a snapshot within five seconds.
    TW_EVENT_TYPE_SNAPSHOT_WANTED = 285,
    /// The game has taken the last turn of a replay. Sets: turn, is_whole.
    TW_EVENT_TYPE_REPLAY_ENDED = 286,
    /// The server is closing. The game goes on until then. Sets: time_left_us, text.
    TW_EVENT_TYPE_DRAINING = 287,
    /// The client is on the server that it was sent to. Its old view is gone with no events, and it starts there as
    /// after joining. Sets: peer, which is its new id.
    TW_EVENT_TYPE_HANDED_OFF = 288,
    /// The client was sent to another server, and is back in the game on this one. Sets: reason, text.
    TW_EVENT_TYPE_HANDOFF_FAILED = 289,
    /// An entity in view has become its owner's player, or has stopped being that. Sets: entity, is_player.
    TW_EVENT_TYPE_PLAYER_CHANGED = 290,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwEventType TwEventType;
#else
typedef uint32_t TwEventType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Why a connection was refused or ended.
enum TwReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The event has no reason.
    TW_REASON_NONE = 0,
    /// The client chose to go.
    TW_REASON_LEFT = 1,
    /// The server removed the peer.
    TW_REASON_KICKED = 2,
    /// The server has closed.
    TW_REASON_SERVER_CLOSED = 3,
    /// The other side was silent for too long.
    TW_REASON_TIMED_OUT = 4,
    /// The server has no room for another peer.
    TW_REASON_SERVER_FULL = 5,
    /// The two sides run different protocols or games.
    TW_REASON_VERSION_MISMATCH = 6,
    /// No server answered.
    TW_REASON_UNREACHABLE = 7,
    /// The host name has no address.
    TW_REASON_NAME_NOT_FOUND = 8,
    /// The peer fell too far behind what it was sent.
    TW_REASON_TOO_SLOW = 9,
    /// The other side broke the protocol.
    TW_REASON_PROTOCOL_ERROR = 10,
    /// The password is wrong.
    TW_REASON_WRONG_PASSWORD = 11,
    /// The client is banned from this server.
    TW_REASON_BANNED = 12,
    /// The game on the server declined the client.
    TW_REASON_REFUSED = 13,
    /// The ticket is missing, not valid here, expired or used.
    TW_REASON_BAD_TICKET = 14,
    /// The server does not have the key that the client expects.
    TW_REASON_KEY_MISMATCH = 15,
    /// The server is not taking newcomers at present.
    TW_REASON_NOT_ACCEPTING = 16,
    /// Too many attempts to connect are under way.
    TW_REASON_BUSY = 17,
    /// The client sent more messages than the server allows.
    TW_REASON_TOO_FAST = 18,
    /// The client and the server have different schemas.
    TW_REASON_SCHEMA_MISMATCH = 19,
    /// No game has that join code.
    TW_REASON_UNKNOWN_CODE = 20,
    /// The rendezvous service could not be used.
    TW_REASON_NO_SERVICE = 21,
    /// The client has gone on to the server that it was sent to.
    TW_REASON_HANDED_OFF = 22,
    /// The same user has joined again, on another connection.
    TW_REASON_REPLACED = 23,
    /// One that the other side, of a later release, knows and this library does not.
    TW_REASON_UNKNOWN = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwReason TwReason;
#else
typedef uint32_t TwReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What has happened to a variable.
enum TwChange
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The event is not about a variable.
    TW_CHANGE_NONE = 0,
    /// It has a new value. A list or a dictionary has the other three in place of this.
    TW_CHANGE_SET = 1,
    /// It has a new item, at the index or key.
    TW_CHANGE_INSERTED = 2,
    /// The item at the index or key has a new value.
    TW_CHANGE_REPLACED = 3,
    /// The item at the index or key is gone.
    TW_CHANGE_REMOVED = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwChange TwChange;
#else
typedef uint32_t TwChange;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Where a call runs. No call reaches a peer that does not see its entity.
enum TwTarget
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// On the server. Only a client can name this.
    TW_TARGET_SERVER = 0,
    /// On every client, the caller included.
    TW_TARGET_ALL = 1,
    /// On every client but the caller.
    TW_TARGET_OTHERS = 2,
    /// On every client but the peer that is named.
    TW_TARGET_ALL_BUT = 3,
    /// On the entity's owner.
    TW_TARGET_OWNER = 4,
    /// On the peer that is named.
    TW_TARGET_PEER = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwTarget TwTarget;
#else
typedef uint32_t TwTarget;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Something that a client asked the server to do.
enum TwPeerAction
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The event is not a denial.
    TW_PEER_ACTION_NONE = 0,
    /// Moving an entity.
    TW_PEER_ACTION_MOVE = 1,
    /// Spawning an entity.
    TW_PEER_ACTION_SPAWN = 2,
    /// Despawning an entity.
    TW_PEER_ACTION_DESPAWN = 3,
    /// Writing a variable.
    TW_PEER_ACTION_WRITE = 4,
    /// Calling an RPC.
    TW_PEER_ACTION_CALL = 5,
    /// Asking to own an entity.
    TW_PEER_ACTION_REQUEST = 6,
    /// Releasing an entity, or giving it to another peer.
    TW_PEER_ACTION_GIVE = 7,
    /// Locking or unlocking an entity.
    TW_PEER_ACTION_LOCK = 8,
    /// Changing an entity's parent.
    TW_PEER_ACTION_PARENT = 9,
    /// Switching a group on or off.
    TW_PEER_ACTION_GROUP = 10,
    /// Sending inputs for a predicted entity.
    TW_PEER_ACTION_INPUT = 11,
    /// Sending an input for a turn.
    TW_PEER_ACTION_TURN_INPUT = 12,
    /// Pausing or resuming a lockstep map.
    TW_PEER_ACTION_PAUSE = 13,
    /// Supplying a snapshot.
    TW_PEER_ACTION_SNAPSHOT = 14,
    /// Catching up with a lockstep map.
    TW_PEER_ACTION_CATCH_UP = 15,
    /// One that the other side, of a later release, knows and this library does not.
    TW_PEER_ACTION_UNKNOWN = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwPeerAction TwPeerAction;
#else
typedef uint32_t TwPeerAction;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Why the server did not do what a client asked.
enum TwDenial
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The event is not a denial.
    TW_DENIAL_NONE = 0,
    /// The data does not follow the schema.
    TW_DENIAL_MALFORMED = 1,
    /// The entity is gone, or the client does not see it.
    TW_DENIAL_UNKNOWN_ENTITY = 2,
    /// The client does not own the entity.
    TW_DENIAL_NOT_OWNER = 3,
    /// The schema or the map does not let a client do this.
    TW_DENIAL_NOT_ALLOWED = 4,
    /// The pose is outside the map, or beyond what its kind allows.
    TW_DENIAL_OUT_OF_RANGE = 5,
    /// A quota or a buffer is full.
    TW_DENIAL_LIMIT_REACHED = 6,
    /// The entity is locked.
    TW_DENIAL_LOCKED = 7,
    /// Someone else was first.
    TW_DENIAL_TAKEN = 8,
    /// The game on the server said no, or did not answer.
    TW_DENIAL_DECLINED = 9,
    /// The server changed the same thing, or the client's map, while this was on its way.
    TW_DENIAL_OUTDATED = 10,
    /// The peer that was named is gone, or does not see the entity.
    TW_DENIAL_UNKNOWN_PEER = 11,
    /// It has more bytes than the map allows.
    TW_DENIAL_TOO_LARGE = 12,
    /// The turn is too far ahead.
    TW_DENIAL_TOO_EARLY = 13,
    /// The client has sent an input for this turn, or for a later one.
    TW_DENIAL_DUPLICATE = 14,
    /// The log has lost the first turns, and no player supplied a snapshot.
    TW_DENIAL_NO_SNAPSHOT = 15,
    /// One that the other side, of a later release, knows and this library does not.
    TW_DENIAL_UNKNOWN = 255,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwDenial TwDenial;
#else
typedef uint32_t TwDenial;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What the server does when a turn is due and an input is not there.
enum TwPolicy
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It waits for every player.
    TW_POLICY_STRICT = 0,
    /// It seals the turn without that input.
    TW_POLICY_OPTIMISTIC = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwPolicy TwPolicy;
#else
typedef uint32_t TwPolicy;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How far a search has come.
enum TwSearchState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// More games may follow.
    TW_SEARCH_STATE_SEARCHING = 0,
    /// The list is whole. Start another search to refresh it.
    TW_SEARCH_STATE_DONE = 1,
    /// The rendezvous service could not be used.
    TW_SEARCH_STATE_FAILED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwSearchState TwSearchState;
#else
typedef uint32_t TwSearchState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a turn does to the game before its inputs.
enum TwTurnChangeType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A change that this interface has no form for.
    TW_TURN_CHANGE_TYPE_UNKNOWN = 0,
    /// The game begins. This is the first thing in turn 1. Sets: seed.
    TW_TURN_CHANGE_TYPE_STARTED = 1,
    /// A player has taken a seat, and has an input in this turn and each one after. Sets: seat, peer, is_return.
    TW_TURN_CHANGE_TYPE_JOINED = 2,
    /// A seat is empty from this turn on. Sets: seat, is_dropped.
    TW_TURN_CHANGE_TYPE_LEFT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwTurnChangeType TwTurnChangeType;
#else
typedef uint32_t TwTurnChangeType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How an input came to be in its turn.
enum TwInputSource
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The player sent it for this turn.
    TW_INPUT_SOURCE_ON_TIME = 0,
    /// The player sent it for an earlier turn, which was sealed already.
    TW_INPUT_SOURCE_LATE = 1,
    /// None had come, and this is empty.
    TW_INPUT_SOURCE_MISSING = 2,
    /// None had come, and this is the player's last one again.
    TW_INPUT_SOURCE_REPEATED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwInputSource TwInputSource;
#else
typedef uint32_t TwInputSource;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Who moves an entity.
enum TwAuthority
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Only the server.
    TW_AUTHORITY_SERVER = 0,
    /// Its owner, if it has one. The server can step in.
    TW_AUTHORITY_OWNER = 1,
    /// The server, by its owner's inputs. The owner applies those at once too, and is corrected where it was wrong.
    TW_AUTHORITY_PREDICTED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwAuthority TwAuthority;
#else
typedef uint32_t TwAuthority;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Which calls of an RPC an entity keeps, to send again to those who come to see it later.
enum TwBuffering
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// None.
    TW_BUFFERING_OFF = 0,
    /// The last so many.
    TW_BUFFERING_LAST = 1,
    /// All. A call that the buffer has no room for is refused.
    TW_BUFFERING_ALL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwBuffering TwBuffering;
#else
typedef uint32_t TwBuffering;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Who may call an RPC. The server always may.
enum TwCaller
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// No client.
    TW_CALLER_SERVER = 0,
    /// The entity's owner.
    TW_CALLER_OWNER = 1,
    /// Any client that sees the entity.
    TW_CALLER_ANYONE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwCaller TwCaller;
#else
typedef uint32_t TwCaller;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a channel promises about its messages.
enum TwDelivery
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Each arrives once, in order.
    TW_DELIVERY_RELIABLE_ORDERED = 0,
    /// Each arrives once, and a lost one does not hold up later ones.
    TW_DELIVERY_RELIABLE_UNORDERED = 1,
    /// Each arrives at most once, in any order.
    TW_DELIVERY_UNRELIABLE = 2,
    /// Each arrives at most once, and never after a later one.
    TW_DELIVERY_UNRELIABLE_SEQUENCED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwDelivery TwDelivery;
#else
typedef uint32_t TwDelivery;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// A write to a variable.
enum TwEditType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Replaces all of it with the value. Of a list, a dictionary or bytes, only what differs is sent.
    TW_EDIT_TYPE_SET = 0,
    /// Appends the value to a list.
    TW_EDIT_TYPE_PUSH = 1,
    /// Puts the value into a list, before the item whose index is the key.
    TW_EDIT_TYPE_INSERT = 2,
    /// Replaces the list's item whose index is the key, or gives a dictionary's key the value.
    TW_EDIT_TYPE_PUT = 3,
    /// Removes the list's item whose index is the key, or a dictionary's key.
    TW_EDIT_TYPE_REMOVE = 4,
    /// Empties a list or a dictionary.
    TW_EDIT_TYPE_CLEAR = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwEditType TwEditType;
#else
typedef uint32_t TwEditType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What `tw_fixed_binary` gives.
enum TwFixedBinary
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// a + b.
    TW_FIXED_BINARY_ADD = 0,
    /// a - b.
    TW_FIXED_BINARY_SUB = 1,
    /// a * b, rounded down.
    TW_FIXED_BINARY_MUL = 2,
    /// a / b, rounded towards zero. Dividing by zero saturates, and 0 / 0 is zero.
    TW_FIXED_BINARY_DIV = 3,
    /// The remainder, with the sign of a. That of dividing by zero is zero.
    TW_FIXED_BINARY_REM = 4,
    /// The angle of the point whose y is a and whose x is b. That of the origin is zero.
    TW_FIXED_BINARY_ATAN2 = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwFixedBinary TwFixedBinary;
#else
typedef uint32_t TwFixedBinary;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What `tw_fixed_unary` gives. Angles are in radians.
enum TwFixedUnary
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The negative.
    TW_FIXED_UNARY_NEG = 0,
    /// The distance from zero.
    TW_FIXED_UNARY_ABS = 1,
    /// -1, 0 or 1.
    TW_FIXED_UNARY_SIGNUM = 2,
    /// The whole number at or below.
    TW_FIXED_UNARY_FLOOR = 3,
    /// The whole number at or above.
    TW_FIXED_UNARY_CEIL = 4,
    /// The nearest whole number, with ties away from zero.
    TW_FIXED_UNARY_ROUND = 5,
    /// The square root, rounded down. That of a negative number is zero.
    TW_FIXED_UNARY_SQRT = 6,
    /// The sine.
    TW_FIXED_UNARY_SIN = 7,
    /// The cosine.
    TW_FIXED_UNARY_COS = 8,
    /// The tangent.
    TW_FIXED_UNARY_TAN = 9,
    /// The arcsine. A number beyond 1 or -1 counts as that end.
    TW_FIXED_UNARY_ASIN = 10,
    /// The arccosine. A number beyond 1 or -1 counts as that end.
    TW_FIXED_UNARY_ACOS = 11,
    /// The arctangent.
    TW_FIXED_UNARY_ATAN = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwFixedUnary TwFixedUnary;
#else
typedef uint32_t TwFixedUnary;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// The plane that a map's grid covers.
enum TwGridPlane
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The ground of a 3D game in which y is up.
    TW_GRID_PLANE_XZ = 0,
    /// The screen of a 2D game, or the ground where z is up.
    TW_GRID_PLANE_XY = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwGridPlane TwGridPlane;
#else
typedef uint32_t TwGridPlane;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// The shape of a hitbox.
enum TwHitboxShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A ball.
    TW_HITBOX_SHAPE_SPHERE = 0,
    /// A cylinder along y, with round ends.
    TW_HITBOX_SHAPE_CAPSULE = 1,
    /// A box.
    TW_HITBOX_SHAPE_BOX = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwHitboxShape TwHitboxShape;
#else
typedef uint32_t TwHitboxShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What becomes of an input whose turn is sealed already.
enum TwLateInput
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It goes into the next open turn.
    TW_LATE_INPUT_MOVE = 0,
    /// It is dropped.
    TW_LATE_INPUT_DROP = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwLateInput TwLateInput;
#else
typedef uint32_t TwLateInput;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What stands in for an input that a turn was sealed without.
enum TwMissingInput
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// No bytes, which suits orders.
    TW_MISSING_INPUT_EMPTY = 0,
    /// The player's last input, which suits buttons that are held.
    TW_MISSING_INPUT_REPEAT = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwMissingInput TwMissingInput;
#else
typedef uint32_t TwMissingInput;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a virtual router chooses the ports that the outside sees.
enum TwNat
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A socket has one port, whoever it sends to. Two of these can be punched through.
    TW_NAT_ORDINARY = 0,
    /// A socket gets a random port for each destination, as behind many mobile carriers.
    TW_NAT_RANDOMISING = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwNat TwNat;
#else
typedef uint32_t TwNat;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What becomes of an entity when its owner leaves the server.
enum TwOnLeave
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It is despawned.
    TW_ON_LEAVE_DESPAWN = 0,
    /// It passes to the server.
    TW_ON_LEAVE_KEEP = 1,
    /// It stays, with no owner, for a set time. Then it is despawned, unless the same user has come back for it.
    TW_ON_LEAVE_WAIT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwOnLeave TwOnLeave;
#else
typedef uint32_t TwOnLeave;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Whether one peer sees one entity, whatever the other rules say.
enum TwOverride
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The other rules decide.
    TW_OVERRIDE_NONE = 0,
    /// It is seen. A child still needs its parent to be seen.
    TW_OVERRIDE_SHOWN = 1,
    /// It is not seen.
    TW_OVERRIDE_HIDDEN = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwOverride TwOverride;
#else
typedef uint32_t TwOverride;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Who reads a variable.
enum TwReaders
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Everyone who sees the entity.
    TW_READERS_ALL = 0,
    /// Only its owner. For others it keeps its type's default.
    TW_READERS_OWNER = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwReaders TwReaders;
#else
typedef uint32_t TwReaders;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// When a game goes through the rendezvous service's relay.
enum TwRelayChoice
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// When there is no direct way.
    TW_RELAY_CHOICE_AUTO = 0,
    /// Never.
    TW_RELAY_CHOICE_NEVER = 1,
    /// Always. Players are then not told the address of a host that chooses this.
    TW_RELAY_CHOICE_ALWAYS = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwRelayChoice TwRelayChoice;
#else
typedef uint32_t TwRelayChoice;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What becomes of a client's request to own an entity.
enum TwRequests
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It is refused. Only the server changes the owner.
    TW_REQUESTS_REFUSE = 0,
    /// It is granted, unless the entity is locked or someone else was first.
    TW_REQUESTS_GRANT = 1,
    /// The game on the server decides.
    TW_REQUESTS_ASK = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwRequests TwRequests;
#else
typedef uint32_t TwRequests;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a client turns the poses that arrive into one for each frame.
enum TwSmoothingMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The latest pose, as it is.
    TW_SMOOTHING_MODE_DIRECT = 0,
    /// It eases toward the latest pose.
    TW_SMOOTHING_MODE_FOLLOW = 1,
    /// The poses are played back after a delay.
    TW_SMOOTHING_MODE_INTERPOLATE = 2,
    /// The latest pose is carried on to the present by its velocity.
    TW_SMOOTHING_MODE_PREDICT = 3,
    /// Timed as interpolation is, and the game also gets the two poses around that time, to blend as it likes.
    TW_SMOOTHING_MODE_CUSTOM = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwSmoothingMode TwSmoothingMode;
#else
typedef uint32_t TwSmoothingMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a pose or a variable is kept in step.
enum TwSyncMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It is sent once, with the spawn. Later changes stay on the side that makes them.
    TW_SYNC_MODE_OFF = 0,
    /// Only changes are sent, and the last is sure to arrive.
    TW_SYNC_MODE_RELIABLE_DELTA = 1,
    /// All of it goes with each send, changed or not, and nothing is repeated.
    TW_SYNC_MODE_UNRELIABLE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwSyncMode TwSyncMode;
#else
typedef uint32_t TwSyncMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a client should connect over.
enum TwTransportChoice
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// UDP, and TCP where that does not get through.
    TW_TRANSPORT_CHOICE_AUTO = 0,
    /// Only UDP.
    TW_TRANSPORT_CHOICE_UDP = 1,
    /// Only TCP.
    TW_TRANSPORT_CHOICE_TCP = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwTransportChoice TwTransportChoice;
#else
typedef uint32_t TwTransportChoice;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a value holds.
enum TwValueTag
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// No value, such as the old one of an item that has just been inserted.
    TW_VALUE_TAG_NONE = 0,
    /// True or false.
    TW_VALUE_TAG_BOOL = 1,
    /// A whole number of any type but u64.
    TW_VALUE_TAG_INT = 2,
    /// A u64. Either sort of whole number can be written to either type.
    TW_VALUE_TAG_U64 = 3,
    /// A 32-bit float.
    TW_VALUE_TAG_FLOAT = 4,
    /// A 64-bit float.
    TW_VALUE_TAG_DOUBLE = 5,
    /// Two floats.
    TW_VALUE_TAG_VEC2 = 6,
    /// Three floats.
    TW_VALUE_TAG_VEC3 = 7,
    /// Four floats.
    TW_VALUE_TAG_VEC4 = 8,
    /// A rotation.
    TW_VALUE_TAG_QUAT = 9,
    /// UTF-8 text.
    TW_VALUE_TAG_STRING = 10,
    /// Bytes.
    TW_VALUE_TAG_BYTES = 11,
    /// A peer, or none.
    TW_VALUE_TAG_PEER = 12,
    /// An entity, or none.
    TW_VALUE_TAG_ENTITY = 13,
    /// The items of a list.
    TW_VALUE_TAG_LIST = 14,
    /// Keys and values, in turns. They can be given in any order, and come in that of the keys.
    TW_VALUE_TAG_DICTIONARY = 15,
    /// The fields of a struct.
    TW_VALUE_TAG_STRUCT = 16,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwValueTag TwValueTag;
#else
typedef uint32_t TwValueTag;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Which of the peers in its map see an entity. Its owner does too, unless an override or a hidden parent hides it.
enum TwVisibility
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Those whose view is centred near it.
    TW_VISIBILITY_DISTANCE = 0,
    /// All.
    TW_VISIBILITY_ALWAYS = 1,
    /// No other.
    TW_VISIBILITY_OWNER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwVisibility TwVisibility;
#else
typedef uint32_t TwVisibility;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Who writes a variable.
enum TwWriter
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Only the server.
    TW_WRITER_SERVER = 0,
    /// The entity's owner. The server can step in.
    TW_WRITER_OWNER = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwWriter TwWriter;
#else
typedef uint32_t TwWriter;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// A handle to a server in a loop.
typedef uint64_t TwServer;

/// The half of a key that can be published. This struct never grows.
typedef struct TwPublicKey {
    /// Its bytes.
    uint8_t bytes[32];
} TwPublicKey;

/// A server's id for one of its peers. 0 is none.
typedef uint64_t TwPeerId;

/// What a backend says in a ticket. The player who holds the ticket can read all of it.
typedef struct TwTicket {
    /// The size of this struct.
    uint32_t size;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// When it stops being good, in seconds since 1970, by the server's clock.
    uint64_t expires;
    /// The key of the one server that takes it.
    struct TwPublicKey server;
    /// Who the player is, in 1 to `TW_MAX_USER_BYTES` bytes.
    const char *user;
    /// Up to `TW_MAX_TICKET_DATA_BYTES` for the game's server.
    const uint8_t *data;
    /// A flag: whether it is from another server's hand-off. Then the user is empty for a peer that had none.
    uint32_t is_handoff;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwTicket;

/// A rendezvous service, as a game uses it.
typedef struct TwRendezvous {
    /// The size of this struct.
    uint32_t size;
    /// A value of `TwRelayChoice`. A relay needs both the host and the player to allow it.
    uint32_t relay;
    /// `HOST:PORT`, or `HOST` for `TW_DEFAULT_RENDEZVOUS_PORT`.
    const char *address;
    /// The key that the service has to prove, or null. Players learn a host's key from the service, so ship this.
    const struct TwPublicKey *key;
    /// The service's own password. Null or empty text is none.
    const char *password;
} TwRendezvous;

/// How players can find a server. By default they cannot.
typedef struct TwAnnouncement {
    /// The size of this struct.
    uint32_t size;
    /// The port to answer LAN searches on, usually `TW_DEFAULT_LAN_PORT`, or 0 for none. Hosts can share it.
    uint32_t lan_port;
    /// What lists show, in at most 64 bytes. Null is the empty name.
    const char *name;
    /// The service to register with, which gives the server a join code, or null.
    const struct TwRendezvous *rendezvous;
    /// Up to 128 bytes of the game's own for lists, such as the level and the mode.
    const uint8_t *data;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// A flag: whether the service lists the server, with its code, to anyone who asks.
    uint32_t is_public;
} TwAnnouncement;

/// A join code as text. This struct never grows.
typedef struct TwJoinCode {
    /// The code, or nothing, and then a zero byte.
    char text[16];
} TwJoinCode;

/// Packs values into a buffer of yours, or unpacks them, by the same calls. This struct never grows.
///
/// A call that fails leaves `position` as it was. Writing past the end gets `TW_STATUS_LIMIT_REACHED`, and reading past
/// it `TW_STATUS_MALFORMED`.
typedef struct TwBitStream {
    /// The buffer. A stream that reads never writes to it.
    uint8_t *data;
    /// The number of bits that have been written or read. Set it to 0 to start again.
    uint64_t position;
    /// How many bytes `data` has.
    uint32_t capacity;
    /// A flag: whether it reads.
    uint32_t is_reading;
} TwBitStream;

/// Two floats. This struct never grows.
typedef struct TwVec2 {
    /// The x component.
    float x;
    /// The y component.
    float y;
} TwVec2;

/// A point or a direction. This struct never grows.
typedef struct TwVec3 {
    /// The x component.
    float x;
    /// The y component.
    float y;
    /// The z component.
    float z;
} TwVec3;

/// Four floats. This struct never grows.
typedef struct TwVec4 {
    /// The x component.
    float x;
    /// The y component.
    float y;
    /// The z component.
    float z;
    /// The w component.
    float w;
} TwVec4;

/// A rotation, as a unit quaternion. No rotation is 0, 0, 0, 1. This struct never grows.
typedef struct TwQuat {
    /// The x component.
    float x;
    /// The y component.
    float y;
    /// The z component.
    float z;
    /// The real part.
    float w;
} TwQuat;

/// A server's id for one of its entities. 0 is none.
typedef uint64_t TwEntityId;

/// An RPC: its kind in the upper 16 bits, and its place in that kind in the lower.
typedef uint32_t TwRpcId;

/// What a value holds. Its tag says which field is in use. This struct never grows.
typedef union TwValueData {
    /// Of an int.
    int64_t int64;
    /// Of a u64.
    uint64_t uint64;
    /// Of a bool: 0 or 1.
    uint32_t flag;
    /// Of a float.
    float float32;
    /// Of a double.
    double float64;
    /// Of a vec2.
    struct TwVec2 vec2;
    /// Of a vec3.
    struct TwVec3 vec3;
    /// Of a vec4.
    struct TwVec4 vec4;
    /// Of a quat.
    struct TwQuat quat;
    /// Of a string: `count` bytes of UTF-8. Yours needs no zero byte after them, and the library's has one.
    const char *text;
    /// Of bytes: `count` of them.
    const uint8_t *bytes;
    /// Of a peer. 0 is none.
    TwPeerId peer;
    /// Of an entity. 0 is none.
    TwEntityId entity;
    /// Of a list, a dictionary or a struct: `count` values. A dictionary has two for each key.
    const struct TwValue *items;
} TwValueData;

/// The value of a variable or an argument. A zeroed one is no value. This struct never grows.
typedef struct TwValue {
    /// A value of `TwValueTag`.
    uint32_t tag;
    /// How many bytes or items `data` points to.
    uint32_t count;
    /// What it holds.
    union TwValueData data;
} TwValue;

/// A handle to a client in a loop.
typedef uint64_t TwClient;

/// The number of a server's tick.
typedef uint64_t TwTick;

/// A client's totals since it started.
typedef struct TwClientStats {
    /// The size of this struct.
    uint32_t size;
    /// Fills what would be padding.
    uint32_t reserved;
    /// Packets thrown away as garbage.
    uint64_t packets_dropped;
    /// Poses decoded from packets.
    uint64_t pose_updates;
    /// Calls that came, on a channel other than 0, after their entity had left.
    uint64_t calls_dropped;
    /// Corrections of predicted entities that the game has taken.
    uint64_t corrections;
} TwClientStats;

/// An IP address and a port. This struct never grows.
typedef struct TwAddress {
    /// The port alone.
    uint32_t port;
    /// Both, as `192.0.2.1:4585` or `[2001:db8::1]:4585`, and then a zero byte.
    char text[64];
} TwAddress;

/// The game's own name for a client that it carries packets for, such as a Steam id.
typedef uint64_t TwRemoteId;

/// The state and totals of one connection.
typedef struct TwLinkStats {
    /// The size of this struct.
    uint32_t size;
    /// What carries it.
    TwTransport transport;
    /// The other side.
    struct TwAddress address;
    /// The share of recent packets that were lost, from 0 to 1.
    float loss;
    /// The smoothed round trip.
    uint64_t round_trip_us;
    /// How much the round trip varies.
    uint64_t jitter_us;
    /// Packets sent.
    uint64_t packets_sent;
    /// Packets received.
    uint64_t packets_received;
    /// Bytes sent, as whole packets.
    uint64_t bytes_sent;
    /// Bytes received, as whole packets.
    uint64_t bytes_received;
    /// Unreliable messages that were dropped instead of sent.
    uint64_t unreliable_dropped;
    /// Bytes that wait to be sent or acknowledged.
    uint64_t queued_bytes;
    /// Over the game's own transport, the game's name for the other side. Otherwise 0.
    TwRemoteId remote_id;
} TwLinkStats;

/// The number of a channel, which decides how a message is delivered.
typedef uint8_t TwChannel;

/// A kind, by its place in the schema, from 0.
typedef uint32_t TwKindId;

/// A variable: its kind in the upper 16 bits, and its place in that kind in the lower.
typedef uint32_t TwVariableId;

/// Where an entity is and how it moves. This struct never grows.
typedef struct TwPose {
    /// In metres.
    struct TwVec3 position;
    /// Which way it faces.
    struct TwQuat rotation;
    /// In metres a second.
    struct TwVec3 velocity;
    /// The axis that it turns about, with the length of its radians a second. Only some kinds send it.
    struct TwVec3 angular_velocity;
    /// Only some kinds send it. 0, 0, 0 is taken as 1, 1, 1, so a pose can leave it out.
    struct TwVec3 scale;
} TwPose;

/// What a new entity starts with.
typedef struct TwSpawn {
    /// The size of this struct.
    uint32_t size;
    /// Its kind, which has no default.
    TwKindId kind;
    /// The peer that owns it, or 0 for the server. What a client spawns is always its own.
    TwPeerId owner;
    /// The entity that it is attached to, or 0.
    TwEntityId parent;
    /// For an entity that is in the level already, a number that names it on every machine. Otherwise 0.
    uint64_t scene_key;
    /// For the server: the id of a spawn that a peer has predicted, or 0. The entity takes that id, and that one's
    /// place.
    TwEntityId replaces;
    /// The peer that has predicted `replaces`.
    TwPeerId replaces_peer;
    /// The variables that get a first value. The rest start at their defaults.
    const TwVariableId *variables;
    /// The value for each of `variables`.
    const struct TwValue *values;
    /// How many `variables` and `values` there are.
    uint32_t value_count;
    /// A flag: whether it becomes its owner's player.
    uint32_t is_player;
    /// The group that a peer needs to have switched on to see it, or 0.
    uint32_t group;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
    /// Its pose, which is relative to its parent if it has one.
    struct TwPose pose;
} TwSpawn;

/// A server's id for one of its maps. 0 is none.
typedef uint64_t TwMapId;

/// An entity's kind, map, owner and parent.
typedef struct TwEntityInfo {
    /// The size of this struct.
    uint32_t size;
    /// Its kind.
    TwKindId kind;
    /// Its map.
    TwMapId map;
    /// The peer that owns it, or 0 for the server.
    TwPeerId owner;
    /// The entity that it is attached to, or 0.
    TwEntityId parent;
    /// The key that names it in the level, or 0.
    uint64_t scene_key;
    /// A flag: whether it is its owner's player.
    uint32_t is_player;
    /// A flag: whether requests to own it are denied.
    uint32_t is_locked;
} TwEntityInfo;

/// How a client's clock is doing.
typedef struct TwClockStats {
    /// The size of this struct.
    uint32_t size;
    /// The share of the server's packets that is lost, from 0 to 1.
    float loss;
    /// How long after their usual arrival interpolated poses are shown.
    uint64_t delay_us;
    /// What that delay is on its way to.
    uint64_t target_delay_us;
    /// Half the mean round trip.
    uint64_t one_way_us;
    /// The mean deviation of a tick's arrival.
    uint64_t jitter_us;
} TwClockStats;

/// A moment on the server's timeline, in ticks times `TW_MOMENTS_PER_TICK`. A tick's own moment is its flush.
typedef uint64_t TwMoment;

/// What a client had on its screen when it acted. The server can look at the world as it was then. This struct
/// never grows.
typedef struct TwViewpoint {
    /// The server's time then, as the client reckoned it.
    TwMoment time;
    /// The moment that the poses which were just arriving were from.
    TwMoment arrival;
    /// The moment that interpolated entities were shown at.
    TwMoment render;
} TwViewpoint;

/// The settings of a loop.
typedef struct TwLoopConfig {
    /// The size of this struct.
    uint32_t size;
    /// A flag: whether to batch socket calls where the system can. 0 takes the portable path.
    uint32_t batching;
} TwLoopConfig;

/// The secret that a server proves itself with. Clients pin its public half. This struct never grows.
typedef struct TwServerKey {
    /// Any 32 random bytes.
    uint8_t secret[32];
} TwServerKey;

/// A handle to a schema: the kinds of a game, with their variables and RPCs.
typedef uint64_t TwSchema;

/// The secret that a backend signs tickets with. Servers get only its public half. This struct never grows.
typedef struct TwTicketKey {
    /// Any 32 random bytes.
    uint8_t secret[32];
} TwTicketKey;

/// The settings of a server.
typedef struct TwServerConfig {
    /// The size of this struct.
    uint32_t size;
    /// The most peers at one time, from 1 to 60,000.
    uint32_t max_peers;
    /// The game's name and version, in at most 64 bytes. A client with another is refused. Null is the empty name.
    const char *game;
    /// How long the other side may be silent before the connection is suspended, or 0 for no limit.
    uint64_t timeout_us;
    /// How much longer a suspended connection can resume. With 0, a silence ends it.
    uint64_t resume_us;
    /// The most bytes that may wait to be sent on one connection.
    uint64_t queue_bytes;
    /// How many times a second the caller will flush, from 1 to 1,000.
    uint32_t tick_rate;
    /// A peer that sends more packets, messages and moves than this in a second is disconnected as too fast.
    uint32_t max_messages_per_second;
    /// How long each newcomer is held for the game to accept or refuse, or 0 to let it in at once.
    uint64_t approval_us;
    /// The key that the server proves itself with. With null, it makes a new one each time it starts.
    const struct TwServerKey *key;
    /// What a client has to know to get in. Null or empty text is no password.
    const char *password;
    /// The public key of the backend that signs tickets, or null. With one, every client needs a ticket.
    const struct TwPublicKey *ticket_issuer;
    /// The file in which used tickets outlast a restart, or null. Tickets or hand-offs with a `key` need it.
    const char *ticket_journal;
    /// The most bytes a second that one peer is sent, from 1,000 up, or 0 for no limit.
    uint32_t bytes_per_second;
    /// How many `channels` there are, from 2 to `TW_MAX_CHANNELS`.
    uint32_t channel_count;
    /// A value of `TwDelivery` for each channel. The first two have to be reliable and ordered, and unreliable.
    const uint32_t *channels;
    /// The kinds of entity, which are copied, or 0 for none. A client that brings another schema is refused.
    TwSchema schema;
    /// A flag: whether every client is told of every peer, whatever it sees.
    uint32_t roster;
    /// The most live entities that one peer has spawned.
    uint32_t max_spawns_per_peer;
    /// The most live entities that all peers together have spawned, those that have left too.
    uint32_t max_client_spawns;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
    /// How far back in time a peer's viewpoint can reach. An older one counts as this old.
    uint64_t max_rewind_us;
    /// The secret that the servers which hand peers to each other share, or null. Each has a `key` of its own.
    const struct TwTicketKey *handoff_key;
} TwServerConfig;

/// The settings of a client.
typedef struct TwClientConfig {
    /// The size of this struct.
    uint32_t size;
    /// A value of `TwTransportChoice`.
    uint32_t transport;
    /// The game's name and version, which must be the server's. Null is the empty name.
    const char *game;
    /// How long the other side may be silent before the connection is suspended, or 0 for no limit.
    uint64_t timeout_us;
    /// How much longer a suspended connection can resume. With 0, a silence ends it.
    uint64_t resume_us;
    /// The most bytes that may wait to be sent on one connection.
    uint64_t queue_bytes;
    /// How long to try to join, not counting a wait for the game's approval.
    uint64_t connect_timeout_us;
    /// The server's password, which the server has to prove that it knows too. Null or empty text is none.
    const char *password;
    /// The key that the server has to prove, or null. Without a key, a password or a ticket, any server is believed.
    const struct TwPublicKey *server_key;
    /// A signed ticket from the game's backend. It is shown only to the server whose key it names.
    const uint8_t *ticket;
    /// Up to 4,096 bytes for the game on the server, such as a player's name.
    const uint8_t *payload;
    /// How many bytes `ticket` has, or 0 for no ticket.
    uint32_t ticket_size;
    /// How many bytes `payload` has.
    uint32_t payload_size;
    /// The most bytes a second that the client sends, from 1,000 up, or 0 for no limit.
    uint32_t bytes_per_second;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
    /// The kinds of entity, which are copied and must be the server's. With 0 the client takes the server's.
    TwSchema schema;
} TwClientConfig;

/// A handle to a loop, which runs servers and clients.
typedef uint64_t TwLoop;

/// A packet for the game to carry. It may be lost, doubled or reordered on its way. This struct may grow.
typedef struct TwPacket {
    /// The server that sends it, or 0.
    TwServer server;
    /// The client that sends it to its server, or 0.
    TwClient client;
    /// The client that a server's packet is for.
    TwRemoteId remote;
    /// Its bytes.
    const uint8_t *data;
    /// How many bytes it has: at most `TW_MAX_PACKET_BYTES`.
    uint32_t data_size;
    /// Fills what would be padding.
    uint32_t reserved;
} TwPacket;

/// The packets of one pull. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwPacketBatch {
    /// The first packet.
    const struct TwPacket *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwPacketBatch;

/// What all entities of one sort have in common: in Unity's terms, a prefab.
typedef struct TwKind {
    /// The size of this struct.
    uint32_t size;
    /// A flag: whether a client may spawn it, and despawn one that it owns.
    uint32_t client_spawn;
    /// Its name, which no other kind has.
    const char *name;
    /// With `TW_ON_LEAVE_WAIT`, how long one waits for its user. The default is 30 s.
    uint64_t wait_us;
    /// A value of `TwOnLeave`.
    uint32_t on_leave;
    /// A value of `TwRequests`. Unless they are refused, an owner can also lock and release one.
    uint32_t requests;
    /// A value of `TwVisibility`.
    uint32_t visibility;
    /// From how far it is seen, or 0 for the peer's or the map's view radius.
    float view_radius;
    /// How many times a second its pose and variables are sent, at most, or 0 for every tick.
    uint32_t send_rate;
    /// Its share of a link that cannot carry everything, beside other kinds'.
    float priority;
} TwKind;

/// A value that each entity of a kind has, and that is kept in step.
typedef struct TwVariable {
    /// The size of this struct.
    uint32_t size;
    /// A value of `TwWriter`.
    uint32_t writer;
    /// Its name, which no other variable of the kind has.
    const char *name;
    /// What it holds, as a schema file has it, such as `u8` or `string(32)`.
    const char *value_type;
    /// A value of `TwReaders`.
    uint32_t readers;
    /// A value of `TwSyncMode`.
    uint32_t sync;
    /// A flag: whether the owner of a predicted entity predicts it too, and is corrected along with the pose.
    uint32_t predicted;
    /// A flag: whether clients can sample it at the moment that its entity is shown at. It has to be numeric.
    uint32_t interpolate;
} TwVariable;

/// A call on an entity, from one side to another.
typedef struct TwRpc {
    /// The size of this struct.
    uint32_t size;
    /// How many `parameters` there are.
    uint32_t parameter_count;
    /// Its name, which no other RPC of the kind has.
    const char *name;
    /// The type of each argument, as a schema file has it.
    const char *const *parameters;
    /// The channel that it travels on.
    uint32_t channel;
    /// A value of `TwCaller`.
    uint32_t caller;
    /// A flag: whether a client may call it on other clients, by way of the server.
    uint32_t relay;
    /// A value of `TwBuffering`.
    uint32_t buffer;
    /// With `TW_BUFFERING_LAST`, how many calls are kept, from 1 to 1,024.
    uint32_t buffer_count;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwRpc;

/// Where a peer is sent, and with what.
typedef struct TwHandoff {
    /// The size of this struct.
    uint32_t size;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// Up to 2,048 bytes for the game on the other server. The player can read them, and cannot change them.
    const uint8_t *data;
    /// The other server's address, as the client should dial it.
    const char *address;
    /// The other server's key.
    const struct TwPublicKey *server;
    /// How long the client tries, from 0.1 s to 10 minutes.
    uint64_t timeout_us;
} TwHandoff;

/// An input to apply again. This struct may grow.
typedef struct TwCorrectionInput {
    /// The tick that it was recorded for.
    TwTick tick;
    /// The game's own bytes.
    const uint8_t *data;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// Fills what would be padding.
    uint32_t reserved;
} TwCorrectionInput;

/// The inputs of a correction. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwCorrectionInputBatch {
    /// The first input.
    const struct TwCorrectionInput *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwCorrectionInputBatch;

/// What there is to do after a correction. This struct may grow.
typedef struct TwCorrection {
    /// The tick whose state the entity has been put back to.
    TwTick tick;
    /// Each input since, oldest first. There may be none.
    struct TwCorrectionInputBatch inputs;
} TwCorrection;

/// What an owner asks of its predicted entity for one tick. This struct may grow.
typedef struct TwInput {
    /// The entity.
    TwEntityId entity;
    /// Its owner.
    TwPeerId peer;
    /// The tick that the next flush sends.
    TwTick tick;
    /// What the owner saw when it made the input.
    struct TwViewpoint viewpoint;
    /// The game's own bytes.
    const uint8_t *data;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// Fills what would be padding.
    uint32_t reserved;
} TwInput;

/// The inputs of one tick. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwInputBatch {
    /// The first input.
    const struct TwInput *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwInputBatch;

/// A public key as text. This struct never grows.
typedef struct TwKeyText {
    /// 64 hexadecimal digits, and then a zero byte.
    char text[65];
} TwKeyText;

/// The number of a turn of a lockstep map. The first is 1, so a game that has run turn 0 is in its first state.
typedef uint64_t TwTurn;

/// A set of seats. Seat `n` is bit `n`.
typedef uint64_t TwSeats;

/// A player's place in a lockstep map, from 0. `TW_NO_ID` is none.
typedef uint32_t TwSeat;

/// How a lockstep map is doing, on a client.
typedef struct TwTurnInfo {
    /// The size of this struct.
    uint32_t size;
    /// How much of the time from the last turn to the next has passed, from 0 to 1: what to blend by when drawing.
    float fraction;
    /// The last turn that the game has taken.
    TwTurn turn;
    /// The newest turn that the client knows to be sealed.
    TwTurn newest;
    /// The players that the next turn has been waiting for.
    TwSeats waiting;
    /// The client's seat. It is `TW_NO_ID` before the start, and for a spectator.
    TwSeat seat;
    /// How many turns ahead its inputs are, at present.
    uint32_t input_delay;
    /// A flag: whether enough players were ready.
    uint32_t is_started;
    /// Until then, how many are.
    uint32_t ready_players;
    /// A flag: whether the map is paused.
    uint32_t is_paused;
    /// A flag: whether the client has a lockstep map or a replay to tell of. If not, the rest is empty.
    uint32_t is_lockstep;
} TwTurnInfo;

/// The settings of a map that runs in lockstep.
typedef struct TwLockstepConfig {
    /// The size of this struct.
    uint32_t size;
    /// A value of `TwPolicy`.
    uint32_t policy;
    /// Turns a second, from 1 to 1,000. They leave with the server's ticks.
    uint32_t turn_rate;
    /// An input is for the turn this many after the one that its player has just run: at most two seconds' worth. With
    /// 0, each player's delay follows its round trip.
    uint32_t input_delay;
    /// A value of `TwMissingInput`.
    uint32_t missing_input;
    /// A value of `TwLateInput`, for the optimistic policy.
    uint32_t late_input;
    /// Under the strict policy, a player who holds up one turn for this long loses its seat.
    uint64_t drop_after_us;
    /// The first turn waits until this many players are ready.
    uint32_t players_to_start;
    /// The number of seats, at most `TW_MAX_SEATS`. Further peers watch until one is free.
    uint32_t max_players;
    /// A flag: whether any player may pause and resume the map.
    uint32_t players_may_pause;
    /// The size of the largest input, at most `TW_MAX_TURN_INPUT_BYTES`.
    uint32_t max_input_bytes;
    /// Every turn whose number is a multiple of this asks for a checksum. With 0, none does.
    uint32_t checksum_interval;
    /// How much of the past the server keeps for those who catch up, from 16 KiB to 1 GiB.
    uint32_t log_bytes;
    /// A flag: whether `snapshot_after` counts. Without it, a snapshot is only tried once the log has lost turn 1.
    uint32_t has_snapshot_after;
    /// After this many turns, a newcomer starts from a snapshot if a player supplies one.
    uint32_t snapshot_after;
    /// The size of the largest snapshot, at most `TW_MAX_SNAPSHOT_BYTES`.
    uint32_t max_snapshot_bytes;
    /// A flag: whether `seed` counts. Without it, the seed is random. A client's copy never has it.
    uint32_t has_seed;
    /// The seed that the first turn gives out.
    uint64_t seed;
} TwLockstepConfig;

/// How a lockstep map is doing, on the server.
typedef struct TwLockstepInfo {
    /// The size of this struct.
    uint32_t size;
    /// A flag: whether enough players were ready.
    uint32_t is_started;
    /// A flag: whether it is paused.
    uint32_t is_paused;
    /// A flag: whether it is being recorded.
    uint32_t is_recording;
    /// The newest sealed turn.
    TwTurn turn;
    /// The seats that are in the game.
    TwSeats players;
    /// Those that the next turn has been waiting for.
    TwSeats waiting;
    /// Those that differed at the last turn whose checksums were compared.
    TwSeats differing;
    /// How many of the first turns the log has forgotten.
    uint64_t forgotten_turns;
    /// The size of the log.
    uint64_t log_bytes;
    /// Inputs that came after their turn was sealed.
    uint64_t late_inputs;
} TwLockstepInfo;

/// One line of the log. This struct may grow.
typedef struct TwLogLine {
    /// The line, with control characters escaped and no newline.
    const char *text;
    /// How many bytes it has before its zero byte.
    uint32_t text_size;
    /// How much it matters.
    TwLogLevel level;
} TwLogLine;

/// The lines of one poll. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwLogBatch {
    /// The first line.
    const struct TwLogLine *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwLogBatch;

/// The settings of a map.
typedef struct TwMapConfig {
    /// The size of this struct.
    uint32_t size;
    /// How far a peer sees from the centre of its view.
    float view_radius;
    /// What a client should load for it, such as the name of a scene, in at most 1,024 bytes. Null is the empty name.
    const char *name;
    /// How much further an entity has to go to leave a view again, as a share of the radius.
    float view_margin;
    /// Clients may switch the groups from 1 up to this on and off themselves, and spawn into them.
    uint32_t open_groups;
    /// A value of `TwGridPlane`.
    uint32_t plane;
    /// A flag: whether a pose outside the bounds is refused.
    uint32_t has_bounds;
    /// The lowest corner of the bounds.
    struct TwVec3 bounds_min;
    /// The highest corner of the bounds.
    struct TwVec3 bounds_max;
    /// Unless this is null, the map seals turns from its peers' inputs. It can still hold entities, such as cursors.
    const struct TwLockstepConfig *lockstep;
} TwMapConfig;

/// Where a peer stands in the game.
typedef struct TwPeerInfo {
    /// The size of this struct.
    uint32_t size;
    /// A flag: whether it has said that it has loaded its map.
    uint32_t is_ready;
    /// The map that it has been sent to, or 0.
    TwMapId map;
    /// Its player, or 0.
    TwEntityId player;
} TwPeerInfo;

/// A number in steps of 2^-32, whose results are the same on every machine. Compare it as an integer. A result that
/// does not fit becomes INT64_MIN or INT64_MAX.
typedef int64_t TwFixed;

/// Random numbers that follow from a seed, and can be predicted. A copy goes on with the same sequence. This struct
/// never grows.
typedef struct TwRandom {
    /// All that a snapshot has to hold. All zeros give the sequence of seed 0.
    uint64_t state[4];
} TwRandom;

/// Two fixed-point numbers. This struct never grows.
typedef struct TwFixedVec2 {
    /// The x component.
    TwFixed x;
    /// The y component.
    TwFixed y;
} TwFixedVec2;

/// Three fixed-point numbers. This struct never grows.
typedef struct TwFixedVec3 {
    /// The x component.
    TwFixed x;
    /// The y component.
    TwFixed y;
    /// The z component.
    TwFixed z;
} TwFixedVec3;

/// Where a part of an entity, such as a turret, is on that entity. This struct never grows.
typedef struct TwChildPose {
    /// In metres.
    struct TwVec3 position;
    /// Which way it faces.
    struct TwQuat rotation;
} TwChildPose;

/// What the server lets one entity's owner do.
typedef struct TwLimits {
    /// The size of this struct.
    uint32_t size;
    /// A flag: whether `max_speed` counts, in place of the kind's.
    uint32_t has_max_speed;
    /// The most metres a second.
    float max_speed;
    /// A flag: whether it has to stay within the bounds, as well as within its map's.
    uint32_t has_bounds;
    /// The lowest corner of the bounds.
    struct TwVec3 bounds_min;
    /// The highest corner of the bounds.
    struct TwVec3 bounds_max;
} TwLimits;

/// The rest of an event. This struct may grow.
typedef struct TwEventDetails {
    /// An entity's variables, a call's arguments, or a change's key, old value and new value, of which any can be none.
    const struct TwValue *values;
    /// Where a refused newcomer came from. Never null.
    const char *address;
    /// The entity's parent, or 0.
    TwEntityId parent;
    /// For an entity that is in the level already, the key to find it by. Otherwise 0, and the game creates it.
    uint64_t scene_key;
    /// The entity's owner before, or 0 for the server.
    TwPeerId previous_owner;
    /// The peer that `target` names, or 0.
    TwPeerId target_peer;
    /// When the caller made its call, and what it saw then.
    struct TwViewpoint viewpoint;
    /// The turn concerned.
    TwTurn turn;
    /// The turn that a late input is in, or 0 if it was dropped.
    TwTurn moved_to;
    /// The players concerned.
    TwSeats seats;
    /// How many `values` there are.
    uint32_t value_count;
    /// The entity's kind, or `TW_NO_ID`.
    TwKindId kind;
    /// The variable that has changed, or `TW_NO_ID`.
    TwVariableId variable;
    /// The RPC that was called, or `TW_NO_ID`.
    TwRpcId rpc;
    /// What has happened to the variable.
    TwChange change;
    /// Where the caller wants its call to run. One for other clients has been passed on.
    TwTarget target;
    /// What the client asked for.
    TwPeerAction action;
    /// Why that was not done.
    TwDenial denial;
    /// A flag: whether the entity is its owner's player.
    uint32_t is_player;
    /// A flag: whether requests to own the entity are denied.
    uint32_t is_locked;
    /// A flag: whether the peer has loaded its map.
    uint32_t is_ready;
    /// The seat concerned, or `TW_NO_ID`.
    TwSeat seat;
    /// A flag: whether the map is paused now.
    uint32_t is_paused;
    /// A flag: whether this client's own checksum differs.
    uint32_t is_own;
    /// A flag: whether the replay's file ends in good order. If not, it was cut short after this turn.
    uint32_t is_whole;
    /// A flag: whether the server has a player for this client already, which should then not spawn its own.
    uint32_t has_player;
    /// How long a server that drains stays, at most.
    uint64_t time_left_us;
    /// The user that a peer which has gone was, or empty. Never null.
    const char *user;
} TwEventDetails;

/// Something that happened to a server or a client. Each `TwEventType` names the fields that it sets, here and in
/// `details`. This struct may grow.
typedef struct TwEvent {
    /// What happened.
    TwEventType event_type;
    /// Why a connection was refused or ended.
    TwReason reason;
    /// The server that it happened to, or 0.
    TwServer server;
    /// The client that it happened to, or 0.
    TwClient client;
    /// The peer concerned, or 0.
    TwPeerId peer;
    /// The map concerned, or 0.
    TwMapId map;
    /// The entity concerned, or 0.
    TwEntityId entity;
    /// The server tick whose state the pose is.
    TwTick tick;
    /// When whoever moves the entity took the pose.
    TwMoment time;
    /// The entity's pose.
    struct TwPose pose;
    /// More about the reason, a map's name or a join code. It may have come from the other side. Never null.
    const char *text;
    /// The fields that moves and messages have no use for. Never null.
    const struct TwEventDetails *details;
    /// The bytes of a message, a newcomer's payload, a line in the roster, or a snapshot.
    const uint8_t *data;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// A flag: whether the entity has been teleported since its last pose.
    uint32_t is_teleport;
    /// The channel of a message.
    TwChannel channel;
    /// Fills what would be padding.
    uint8_t reserved[7];
} TwEvent;

/// The events of one poll. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwEventBatch {
    /// The first event.
    const struct TwEvent *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwEventBatch;

/// How a network treats packets, each way.
typedef struct TwConditions {
    /// The size of this struct.
    uint32_t size;
    /// The share that is lost, from 0 to 1.
    float loss;
    /// The share that arrives twice, from 0 to 1.
    float duplicates;
    /// The share that is held back behind later packets, from 0 to 1.
    float reordering;
    /// How long a packet takes.
    uint64_t delay_us;
    /// How much the delay varies, to either side.
    uint64_t jitter_us;
    /// With a rate, a datagram that would wait longer than this for its turn is dropped.
    uint64_t buffer_us;
    /// The rate at which one host's packets get through, from 1,000 up, or 0 for no limit.
    uint32_t bytes_per_second;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwConditions;

/// How a client shows an entity that it does not move itself.
typedef struct TwSmoothing {
    /// The size of this struct.
    uint32_t size;
    /// A value of `TwSmoothingMode`.
    uint32_t mode;
    /// When following, the gap shrinks by a factor of e this many times a second.
    float follow_rate;
    /// A jump of more metres than this is not smoothed.
    float snap_distance;
    /// When interpolating and in the custom mode, how long after their usual arrival poses are shown.
    uint64_t delay_us;
    /// How long an entity goes on by its velocity when its poses run out.
    uint64_t max_extrapolation_us;
    /// The time in which an error shrinks by a factor of e.
    uint64_t correction_time_us;
    /// A flag: whether `delay_us` counts. Otherwise the delay adapts to the link.
    uint32_t has_delay;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwSmoothing;

/// How a kind's poses are sent and shown.
typedef struct TwPoseSettings {
    /// The size of this struct.
    uint32_t size;
    /// A value of `TwSyncMode`.
    uint32_t sync;
    /// A value of `TwAuthority`.
    uint32_t authority;
    /// A sum of `TW_AXIS_` values: the axes of position and velocity that are sent. The others read as 0.
    uint32_t position_axes;
    /// The same for the axes that rotation is sent about.
    uint32_t rotation_axes;
    /// The same for the axes of scale. The others read as 1.
    uint32_t scale_axes;
    /// The step of a position, in metres. A velocity is kept to one such step a tick.
    float position_precision;
    /// How far a rotation may be off, in degrees.
    float rotation_precision;
    /// The step of a scale.
    float scale_precision;
    /// A new pose is passed over while it is within so many metres of the last, and within the other two thresholds.
    float position_threshold;
    /// The same in degrees.
    float rotation_threshold;
    /// The same for scale.
    float scale_threshold;
    /// A flag: whether angular velocity is sent, which things that spin fast need. Otherwise it reads as 0.
    uint32_t angular_velocity;
    /// A flag: whether `max_speed` counts.
    uint32_t has_max_speed;
    /// The most metres a second at which an owner may move it.
    float max_speed;
    /// If it is predicted, an error of up to so many metres is not corrected. One position step always passes.
    float tolerance;
    /// A flag: whether a client holds its events until the entity is shown at their tick.
    uint32_t hold_events;
    /// How many `children` there are, at most `TW_MAX_CHILD_POSES`.
    uint32_t child_count;
    /// How clients show it, unless one sets otherwise for an entity. Null gives the defaults.
    const struct TwSmoothing *smoothing;
    /// The names of its child poses, such as a turret's. Calls name a child by its index here.
    const char *const *children;
} TwPoseSettings;

/// How far a reliable message that spans packets has come. Both are 0 while no such message is on its way. This struct
/// never grows.
typedef struct TwProgress {
    /// The bytes that have arrived without a gap.
    uint32_t done;
    /// The message's size.
    uint32_t total;
} TwProgress;

/// What a replay file holds.
typedef struct TwReplayInfo {
    /// The size of this struct.
    uint32_t size;
    /// The version of the file's format.
    uint32_t version;
    /// The server's name for the game and its version.
    const char *game;
    /// The map's name.
    const char *map;
    /// When the recording began, in seconds since 1970.
    uint64_t date;
    /// The map's policy.
    TwPolicy policy;
    /// Turns a second.
    uint32_t turn_rate;
    /// How many turns apart checksums were asked for, or 0.
    uint32_t checksum_interval;
    /// A flag: whether the recording was ended in good order. If not, it was cut short, or is still being written.
    uint32_t is_whole;
    /// The number of whole turns.
    uint64_t turns;
    /// The seed, if `has_seed` is set.
    uint64_t seed;
    /// The seats that anyone played from.
    TwSeats seats;
    /// How many times a player joined.
    uint64_t joins;
    /// How many times a player left or was dropped.
    uint64_t leaves;
    /// The inputs that players sent, late ones included.
    uint64_t inputs;
    /// The game's bytes in them.
    uint64_t input_bytes;
    /// Those that were moved to a later turn.
    uint64_t late_inputs;
    /// The inputs that the server stood in for.
    uint64_t missing_inputs;
    /// The number of turns whose checksums were compared.
    uint64_t checksums;
    /// The first turn at which players differed, or 0.
    TwTurn desync;
    /// Those players.
    TwSeats differing;
    /// A flag: whether there is a first turn, and so a seed.
    uint32_t has_seed;
    /// Fills what would be padding.
    uint32_t reserved;
} TwReplayInfo;

/// A part of an entity that can be hit. It grows with the entity's scale.
typedef struct TwHitbox {
    /// The size of this struct.
    uint32_t size;
    /// A value of `TwHitboxShape`.
    uint32_t shape;
    /// What the game calls it. Null is the empty name.
    const char *name;
    /// Of a sphere or a capsule.
    float radius;
    /// A capsule's whole length, ends included.
    float height;
    /// A box's whole size along each axis.
    struct TwVec3 box_size;
    /// Where its centre is on the entity, or on the child pose that it follows.
    struct TwVec3 position;
    /// How it is turned there.
    struct TwQuat rotation;
    /// A flag: whether it follows a child pose.
    uint32_t has_child;
    /// The index of that child pose.
    uint32_t child;
} TwHitbox;

/// A line to cast.
typedef struct TwRay {
    /// The size of this struct.
    uint32_t size;
    /// How many metres it reaches. Cut it short at the nearest wall.
    float distance;
    /// An entity that it passes through, with all that is attached to it, or 0.
    TwEntityId skip;
    /// Where it starts.
    struct TwVec3 origin;
    /// Which way it goes. It need not be normalised.
    struct TwVec3 direction;
} TwRay;

/// A ball to test for overlaps.
typedef struct TwSphere {
    /// The size of this struct.
    uint32_t size;
    /// In metres.
    float radius;
    /// An entity that it ignores, with all that is attached to that, or 0.
    TwEntityId skip;
    /// Where it is.
    struct TwVec3 centre;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwSphere;

/// A hitbox that a ray or a sphere has met. This struct may grow.
typedef struct TwHit {
    /// The entity.
    TwEntityId entity;
    /// The hitbox's name. Never null.
    const char *name;
    /// The hitbox's place among the entity's.
    uint32_t index;
    /// Where the ray enters it, or its point nearest to the sphere's centre.
    struct TwVec3 point;
    /// The metres from the ray's origin, or from that centre, to there.
    float distance;
    /// Fills what would be padding.
    uint32_t reserved;
} TwHit;

/// The hitboxes that a sphere touches. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwHitBatch {
    /// The first hit.
    const struct TwHit *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwHitBatch;

/// One peer in the roster. This struct may grow.
typedef struct TwRosterEntry {
    /// The peer.
    TwPeerId peer;
    /// The map that it has been sent to, or 0.
    TwMapId map;
    /// What the server shows beside it.
    const uint8_t *data;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// A flag: whether it has loaded its map.
    uint32_t is_ready;
} TwRosterEntry;

/// The peers in a roster. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwRosterBatch {
    /// The first entry.
    const struct TwRosterEntry *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwRosterBatch;

/// For the custom mode: the poses around the moment that an entity is shown at. With none after it, both are the same.
/// This struct may grow.
typedef struct TwPosePair {
    /// The pose at or before that moment.
    struct TwPose from;
    /// The pose after it.
    struct TwPose to;
    /// How far the moment is from the one to the other, from 0 to 1.
    float fraction;
    /// The seconds between the two.
    float seconds;
} TwPosePair;

/// Where to show one entity in a frame. This struct may grow.
typedef struct TwSample {
    /// The entity.
    TwEntityId entity;
    /// What the pose is relative to, or 0. It changes when the entity is shown at that time, which is after the event.
    TwEntityId parent;
    /// The moment that it is shown at.
    TwMoment time;
    /// Its smoothed pose.
    struct TwPose pose;
    /// In the custom mode, the two poses around `time`. Otherwise null.
    const struct TwPosePair *pair;
    /// Its smoothed child poses, in the order of its kind's, or null if it has none.
    const struct TwChildPose *children;
    /// How many `children` there are.
    uint32_t child_count;
    /// A flag: whether it has jumped since the last frame, so that trails and the like should start again.
    uint32_t is_teleport;
} TwSample;

/// The samples of one frame. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwSampleBatch {
    /// The first sample.
    const struct TwSample *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwSampleBatch;

/// The settings of a LAN search.
typedef struct TwLanSearch {
    /// The size of this struct.
    uint32_t size;
    /// The hosts' `lan_port`.
    uint32_t port;
    /// The IPv4 address of the one host or network to ask. Null or empty text asks every network that this host is on.
    const char *address;
    /// How long it lasts, from 10 ms to a minute.
    uint64_t time_us;
} TwLanSearch;

/// A handle to a search for games in a loop.
typedef uint64_t TwSearch;

/// A game that a search has found. All but its address and its code is only what its host says. This struct may grow.
typedef struct TwFoundGame {
    /// The name that its host announces. Show it as plain text. Never null.
    const char *name;
    /// From a LAN search, the address to connect to. Otherwise empty text.
    const char *address;
    /// From a rendezvous service, the code to join by. Otherwise empty text.
    const char *code;
    /// The data that its host announces.
    const uint8_t *data;
    /// From a LAN search, how long the answer took, with the time until each side next polled. Otherwise 0.
    uint64_t round_trip_us;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// How many peers it has.
    uint32_t peers;
    /// How many it takes.
    uint32_t max_peers;
    /// A flag: whether joining needs a password.
    uint32_t has_password;
    /// The server's key.
    struct TwPublicKey key;
} TwFoundGame;

/// The games that a search has found. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwFoundGameBatch {
    /// The first game.
    const struct TwFoundGame *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwFoundGameBatch;

/// A server's totals since it started.
typedef struct TwServerStats {
    /// The size of this struct.
    uint32_t size;
    /// Fills what would be padding.
    uint32_t reserved;
    /// Packets sent.
    uint64_t packets_sent;
    /// Packets received.
    uint64_t packets_received;
    /// Bytes sent, as whole packets.
    uint64_t bytes_sent;
    /// Bytes received, as whole packets.
    uint64_t bytes_received;
    /// Packets thrown away as garbage.
    uint64_t packets_dropped;
    /// Poses written into packets.
    uint64_t pose_updates;
} TwServerStats;

/// The settings of a rendezvous service.
typedef struct TwServiceConfig {
    /// The size of this struct.
    uint32_t size;
    /// The most connections at once, from 1 to 60,000: hosts, searches, and players who are joining or relayed.
    uint32_t max_connections;
    /// The key that games pin. With null, it makes a new one each time it starts.
    const struct TwServerKey *key;
    /// What hosts and players have to know to use the service. Null or empty text is no password.
    const char *password;
    /// The most connections from one IPv4 address or IPv6 /64.
    uint32_t max_connections_per_address;
    /// The most relayed players at once. With 0 nothing is relayed.
    uint32_t max_relays;
    /// The most relayed players of one host, up to 1,024.
    uint32_t max_relays_per_host;
    /// The most relayed players at one address.
    uint32_t max_relays_per_address;
    /// The most bytes a second that one player's relay carries each way, from 4,000 up.
    uint32_t relay_bytes_per_second;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwServiceConfig;

/// What a rendezvous service holds now, and its totals since it started.
typedef struct TwServiceStats {
    /// The size of this struct.
    uint32_t size;
    /// Hosts that are registered now.
    uint32_t hosts;
    /// Requests to join that named a registered host.
    uint64_t visits;
    /// Packets that were relayed.
    uint64_t packets_relayed;
    /// Their bytes.
    uint64_t bytes_relayed;
    /// Packets that were not: over their relay's rate, or from someone who has no open relay.
    uint64_t packets_not_relayed;
    /// Relays that are open, or wait for their host.
    uint32_t relays;
    /// Fills what would be padding.
    uint32_t reserved;
} TwServiceStats;

/// A handle to a virtual network and clock.
typedef uint64_t TwSim;

/// A sim's id for one of its routers. 0 is none.
typedef uint64_t TwRouterId;

/// What is wrong with one virtual host's network.
typedef struct TwFaults {
    /// The size of this struct.
    uint32_t size;
    /// A flag: UDP from the host is dropped.
    uint32_t udp_out_blocked;
    /// A flag: UDP to the host is dropped.
    uint32_t udp_in_blocked;
    /// A flag: TCP is dropped both ways. A stream that is used meanwhile stays silent for good.
    uint32_t tcp_blocked;
    /// Larger datagrams are dropped both ways, as in a tunnel. 0 is no limit.
    uint32_t max_datagram;
    /// Fills what would be padding. Leave it 0.
    uint32_t reserved;
    /// How many seconds the host's date is ahead.
    int64_t date_offset;
} TwFaults;

/// A handle to a schedule of ticks.
typedef uint64_t TwTicker;

/// Something that a turn does to the game before its inputs. This struct may grow.
typedef struct TwTurnChange {
    /// What it is. Each type names the fields that it sets.
    TwTurnChangeType change_type;
    /// The seat, or `TW_NO_ID`.
    TwSeat seat;
    /// The player, or 0.
    TwPeerId peer;
    /// What every player seeds its random generator with.
    uint64_t seed;
    /// A flag: whether the same peer, or the same user, was the last to have this seat.
    uint32_t is_return;
    /// A flag: whether the player lost its seat by holding the game up or by falling behind the log.
    uint32_t is_dropped;
} TwTurnChange;

/// The changes of a turn. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwTurnChangeBatch {
    /// The first change.
    const struct TwTurnChange *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwTurnChangeBatch;

/// One input in a turn. This struct may grow.
typedef struct TwTurnInput {
    /// The game's own bytes. They are whatever the player sent, so check them.
    const uint8_t *data;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// Whose it is, as the server vouches.
    TwSeat seat;
    /// How it came to be in this turn.
    TwInputSource source;
    /// Fills what would be padding.
    uint32_t reserved;
} TwTurnInput;

/// The inputs of a turn. Index them with `TW_BATCH_AT`. This struct never grows.
typedef struct TwTurnInputBatch {
    /// The first input.
    const struct TwTurnInput *first;
    /// How many there are.
    uint32_t count;
    /// The bytes from one to the next.
    uint32_t stride;
} TwTurnInputBatch;

/// A turn, which is the same for everyone. This struct may grow.
typedef struct TwSealedTurn {
    /// Its number.
    TwTurn number;
    /// The start of the game, and the players who come and go. Apply these before the inputs.
    struct TwTurnChangeBatch changes;
    /// The inputs, by seat. Each player has one, or several in the order of sending if some are late.
    struct TwTurnInputBatch inputs;
    /// The turn as the server sealed it.
    const uint8_t *data;
    /// How many bytes `data` has.
    uint32_t data_size;
    /// A flag: whether the game should report a checksum of its state once it has run this turn.
    uint32_t wants_checksum;
} TwSealedTurn;

/// 1 as a `TwFixed`. Multiply it by an `int32_t` to get any whole number.
#define TW_FIXED_ONE 4294967296

/// The `TwFixed` nearest to pi.
#define TW_FIXED_PI 13493037705

/// The `TwFixed` nearest to twice pi.
#define TW_FIXED_TAU 26986075409

/// The `TwFixed` nearest to half of pi.
#define TW_FIXED_HALF_PI 6746518852

/// The channel whose messages arrive once and in order.
#define TW_CHANNEL_RELIABLE 0

/// The channel whose messages may be lost.
#define TW_CHANNEL_UNRELIABLE 1

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/// Gives the key that clients can pin, and that tickets for this server name.
TwStatus tw_server_get_public_key(TwServer server, struct TwPublicKey *key);

/// Lets in a newcomer that is held for approval.
///
/// If the server has filled up meanwhile, it fails with `TW_STATUS_LIMIT_REACHED`, and the newcomer is still held.
TwStatus tw_server_accept(TwServer server, TwPeerId peer);

/// Turns away a newcomer that is held for approval, with text for its player, which may be null.
TwStatus tw_server_refuse(TwServer server, TwPeerId peer, const char *text);

/// Gives the ticket of a peer, or of a newcomer that is held. If it has none, `user` is null. What it points to is
/// lent until the next call on this loop that lends.
TwStatus tw_server_get_peer_ticket(TwServer server, TwPeerId peer, struct TwTicket *ticket);

/// Gives the payload of a peer, or of a newcomer that is held: as many bytes as fit, and how many there are.
TwStatus tw_server_get_peer_payload(TwServer server,
                                    TwPeerId peer,
                                    uint8_t *payload,
                                    uint32_t capacity,
                                    uint32_t *count);

/// Disconnects everyone at an address with `text`, which may be null, and refuses it until the server stops.
///
/// `address` is `IP`, or `IP:PORT` whose port is ignored. An IPv6 address stands for its /64.
TwStatus tw_server_ban_address(TwServer server, const char *address, const char *text);

/// Lifts the ban on an address, and gives a flag: whether there was one.
TwStatus tw_server_unban_address(TwServer server, const char *address, uint32_t *was_banned);

/// Disconnects everyone who is `user`, by a ticket or by `tw_server_set_user`, with `text`, which may be null, and
/// refuses such tickets.
TwStatus tw_server_ban_user(TwServer server, const char *user, const char *text);

/// Lifts the ban on a user, and gives a flag: whether there was one.
TwStatus tw_server_unban_user(TwServer server, const char *user, uint32_t *was_banned);

/// Sets a flag: whether to take newcomers. Suspended peers can resume either way. A server that drains or closes takes
/// none, whatever this says.
TwStatus tw_server_set_accepting(TwServer server, uint32_t accepting);

/// Gives a flag: whether the server takes newcomers.
TwStatus tw_server_is_accepting(TwServer server, uint32_t *is_accepting);

/// Changes the peer limit. A limit below the present number puts nobody out.
TwStatus tw_server_set_max_peers(TwServer server, uint32_t max_peers);

/// Fills in an announcement by which nobody finds the server. `size` is `sizeof(TwAnnouncement)`.
TwStatus tw_announcement_default(struct TwAnnouncement *announcement, uint32_t size);

/// Sets how players can find a server. Call it again to change what lists show, which keeps the join code, or with null
/// to withdraw the server.
///
/// With a rendezvous service, an event brings the code. Withdrawing from the service, or changing to another, ends the
/// games of relayed players.
TwStatus tw_server_announce(TwServer server, const struct TwAnnouncement *announcement);

/// Gives what was last announced, with null for the service's password. What it points to is lent until the next call
/// on this loop that lends.
TwStatus tw_server_get_announcement(TwServer server, struct TwAnnouncement *announcement);

/// Gives the server's join code, or empty text until it has registered. The code stays while the service is away.
TwStatus tw_server_get_join_code(TwServer server, struct TwJoinCode *code);

/// Writes or reads a flag, as one bit.
TwStatus tw_bit_stream_bool(struct TwBitStream *stream, uint32_t *value);

/// Writes or reads an unsigned number of 8 bits.
TwStatus tw_bit_stream_u8(struct TwBitStream *stream, uint8_t *value);

/// Writes or reads an unsigned number of 16 bits.
TwStatus tw_bit_stream_u16(struct TwBitStream *stream, uint16_t *value);

/// Writes or reads an unsigned number of 32 bits.
TwStatus tw_bit_stream_u32(struct TwBitStream *stream, uint32_t *value);

/// Writes or reads an unsigned number of 64 bits.
TwStatus tw_bit_stream_u64(struct TwBitStream *stream, uint64_t *value);

/// Writes or reads a signed number of 8 bits.
TwStatus tw_bit_stream_i8(struct TwBitStream *stream, int8_t *value);

/// Writes or reads a signed number of 16 bits.
TwStatus tw_bit_stream_i16(struct TwBitStream *stream, int16_t *value);

/// Writes or reads a signed number of 32 bits.
TwStatus tw_bit_stream_i32(struct TwBitStream *stream, int32_t *value);

/// Writes or reads a signed number of 64 bits.
TwStatus tw_bit_stream_i64(struct TwBitStream *stream, int64_t *value);

/// Writes or reads a 32-bit float.
TwStatus tw_bit_stream_float(struct TwBitStream *stream, float *value);

/// Writes or reads a 64-bit float.
TwStatus tw_bit_stream_double(struct TwBitStream *stream, double *value);

/// Writes or reads two floats.
TwStatus tw_bit_stream_vec2(struct TwBitStream *stream, struct TwVec2 *value);

/// Writes or reads three floats.
TwStatus tw_bit_stream_vec3(struct TwBitStream *stream, struct TwVec3 *value);

/// Writes or reads four floats.
TwStatus tw_bit_stream_vec4(struct TwBitStream *stream, struct TwVec4 *value);

/// Writes or reads a rotation, as four floats.
TwStatus tw_bit_stream_quat(struct TwBitStream *stream, struct TwQuat *value);

/// Writes or reads a Unicode scalar value, in 21 bits.
TwStatus tw_bit_stream_char(struct TwBitStream *stream, uint32_t *value);

/// Writes or reads a number that fits `bits` bits, from 0 to 64.
TwStatus tw_bit_stream_bits(struct TwBitStream *stream, uint64_t *value, uint32_t bits);

/// Writes or reads a number from `min` to `max`, in as few bits as that needs.
TwStatus tw_bit_stream_range(struct TwBitStream *stream, int64_t *value, int64_t min, int64_t max);

/// Writes or reads a number in fewer bits the smaller it is. This is also the form of a peer, of an entity, and of the
/// length that a list or a dictionary starts with.
TwStatus tw_bit_stream_count(struct TwBitStream *stream, uint64_t *value);

/// Writes or reads a float from `min` to `max`, rounded to a multiple of `precision`.
TwStatus tw_bit_stream_quantised(struct TwBitStream *stream, float *value, float min, float max, float precision);

/// Writes or reads three floats, each from `min` to `max`, rounded to a multiple of `precision`.
TwStatus tw_bit_stream_quantised_vec3(struct TwBitStream *stream,
                                      struct TwVec3 *value,
                                      float min,
                                      float max,
                                      float precision);

/// Writes or reads a rotation, kept to within `degrees`, from 0.005 to 45.
TwStatus tw_bit_stream_rotation(struct TwBitStream *stream, struct TwQuat *value, float degrees);

/// Writes `count` bytes of the `capacity` that `value` has, or reads up to that many and sets `count`.
///
/// If there are more than fit, it sets `count` all the same and fails with `TW_STATUS_LIMIT_REACHED`.
TwStatus tw_bit_stream_bytes(struct TwBitStream *stream, uint8_t *value, uint32_t capacity, uint32_t *count);

/// Like `tw_bit_stream_bytes`, for UTF-8. What is read gets a zero byte after it, which needs room and is not counted.
TwStatus tw_bit_stream_string(struct TwBitStream *stream, char *value, uint32_t capacity, uint32_t *count);

/// Passes over bits of a stream that reads.
TwStatus tw_bit_stream_skip(struct TwBitStream *stream, uint32_t bits);

/// Calls an RPC on clients that see an entity. A call for all or all but one is buffered, if the RPC says so.
///
/// `target` is a `TwTarget`, and `peer` counts only where that names one.
TwStatus tw_server_call(TwServer server,
                        TwEntityId entity,
                        TwRpcId rpc,
                        uint32_t target,
                        TwPeerId peer,
                        const struct TwValue *arguments,
                        uint32_t count);

/// Calls an RPC on the server or, if the RPC is relayed, on clients that see the entity.
///
/// `target` is a `TwTarget`, and `peer` counts only where that names one.
TwStatus tw_client_call(TwClient client,
                        TwEntityId entity,
                        TwRpcId rpc,
                        uint32_t target,
                        TwPeerId peer,
                        const struct TwValue *arguments,
                        uint32_t count);

/// Forgets an entity's buffered calls, of one RPC or with `TW_NO_ID` of all, and gives how many there were.
TwStatus tw_server_remove_buffered(TwServer server, TwEntityId entity, TwRpcId rpc, uint32_t *count);

/// Forgets the buffered calls on all entities that a peer made, or with 0 the server, and gives how many there were.
/// The peer may have left.
TwStatus tw_server_remove_buffered_from(TwServer server, TwPeerId sender, uint32_t *count);

/// Frees a client at once, with a goodbye to its server that may be lost. A client that has ended needs this too.
TwStatus tw_client_destroy(TwClient client);

/// Delivers what is queued and then leaves. Keep polling until the event that says so.
TwStatus tw_client_disconnect(TwClient client);

/// Sends the tick of this client alone.
TwStatus tw_client_flush(TwClient client);

/// Gives where the client is in its life.
TwStatus tw_client_get_state(TwClient client, TwClientState *state);

/// Gives the server's id for this client, or 0 if it has none.
TwStatus tw_client_get_peer(TwClient client, TwPeerId *peer);

/// Gives the newest server tick seen in a state update.
TwStatus tw_client_get_tick(TwClient client, TwTick *tick);

/// Gives the server's ticks a second, or 0 if that is not known.
TwStatus tw_client_get_tick_rate(TwClient client, uint32_t *tick_rate);

/// Gives the client's totals.
TwStatus tw_client_get_stats(TwClient client, struct TwClientStats *stats);

/// Gives the state and totals of the connection. With none, it fails with `TW_STATUS_NOT_CONNECTED`.
TwStatus tw_client_get_link_stats(TwClient client, struct TwLinkStats *stats);

/// Queues a message for the server. A reliable one is either refused here or delivered.
TwStatus tw_client_send(TwClient client, TwChannel channel, const uint8_t *data, uint32_t size);

/// Gives the key that the server has proven, for a game to save and pin the next time.
///
/// Until the server has proven one, it fails with `TW_STATUS_NOT_CONNECTED`.
TwStatus tw_client_get_server_key(TwClient client, struct TwPublicKey *key);

/// Creates an entity of the client's own, which it can use at once. The next poll has its event. If the server refuses
/// it, a denial follows and the entity leaves.
TwStatus tw_client_spawn(TwClient client, const struct TwSpawn *spawn, TwEntityId *entity);

/// Asks the server to despawn an entity that the client owns. It leaves when the server has.
TwStatus tw_client_despawn(TwClient client, TwEntityId entity);

/// Gives an entity's kind, map, owner and parent.
TwStatus tw_client_get_entity_info(TwClient client, TwEntityId entity, struct TwEntityInfo *info);

/// Lists the entities in view.
TwStatus tw_client_list_entities(TwClient client, TwEntityId *entities, uint32_t capacity, uint32_t *count);

/// Sets the poses of `count` entities that the client owns. If some are refused, the rest are still set and the first
/// failure is reported.
TwStatus tw_client_set_poses(TwClient client, const TwEntityId *entities, const struct TwPose *poses, uint32_t count);

/// Gives the newest poses of `count` entities. An unknown one gets a pose at the origin, the rest are still read, and
/// the first failure is reported.
TwStatus tw_client_get_poses(TwClient client, const TwEntityId *entities, struct TwPose *poses, uint32_t count);

/// Like `tw_client_get_poses`, but gives where each entity is in its map, and not relative to its parent.
TwStatus tw_client_get_map_poses(TwClient client, const TwEntityId *entities, struct TwPose *poses, uint32_t count);

/// Asks the server to attach an entity that the client moves to a parent, or with 0 to none, at a pose relative to
/// that. With a null `pose` it stays where it is. Poses are relative to the old parent until the event.
TwStatus tw_client_set_parent(TwClient client, TwEntityId entity, TwEntityId parent, const struct TwPose *pose);

/// Gives the entity in view that has this scene key, or 0.
TwStatus tw_client_get_scene_entity(TwClient client, uint64_t scene_key, TwEntityId *entity);

/// Gives the client's player, or 0 while none is in view.
TwStatus tw_client_get_player(TwClient client, TwEntityId *player);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwClockStats)`.
TwStatus tw_clock_stats_default(struct TwClockStats *stats, uint32_t size);

/// Gives the server's time at `now_us`, which here and in every such call is from `tw_loop_now`. It never runs
/// backwards: it runs slightly fast or slow to correct itself.
/// `is_known` is a flag, which is 0 until a tick has come. Until then the answer is all zeros.
TwStatus tw_client_get_server_time(TwClient client, uint64_t now_us, TwMoment *time, uint32_t *is_known);

/// Gives what the client has on its screen. Calls and inputs carry it by themselves.
/// `is_known` is a flag, which is 0 until a tick has come. Until then the answer is all zeros.
TwStatus tw_client_get_viewpoint(TwClient client, uint64_t now_us, struct TwViewpoint *viewpoint, uint32_t *is_known);

/// Gives how the clock is doing.
/// `is_known` is a flag, which is 0 until a tick has come. Until then the answer is all zeros.
TwStatus tw_client_get_clock_stats(TwClient client, uint64_t now_us, struct TwClockStats *stats, uint32_t *is_known);

/// Fills in the default settings. `size` is `sizeof(TwLoopConfig)`.
TwStatus tw_loop_config_default(struct TwLoopConfig *config, uint32_t size);

/// Fills in the default settings. `size` is `sizeof(TwServerConfig)`.
TwStatus tw_server_config_default(struct TwServerConfig *config, uint32_t size);

/// Fills in the default settings. `size` is `sizeof(TwClientConfig)`.
TwStatus tw_client_config_default(struct TwClientConfig *config, uint32_t size);

/// Starts a client with no socket, whose packets the game carries. Its config's `transport` does not apply.
TwStatus tw_loop_connect_custom(TwLoop net, const struct TwClientConfig *config, TwClient *client);

/// Gives the packets that wait to be carried. Call it after each poll and each flush.
///
/// The packets and their bytes are lent until the loop is next pulled or is destroyed.
TwStatus tw_loop_pull(TwLoop net, struct TwPacketBatch *batch);

/// Hands a server a packet from the client that the game calls `remote`. The next poll reads it.
TwStatus tw_server_push(TwServer server, TwRemoteId remote, const uint8_t *data, uint32_t size);

/// Hands a client a packet from its server. The next poll reads it.
TwStatus tw_client_push(TwClient client, const uint8_t *data, uint32_t size);

/// Fills in the defaults. `size` is `sizeof(TwKind)`.
TwStatus tw_kind_default(struct TwKind *kind, uint32_t size);

/// Fills in the defaults. `size` is `sizeof(TwVariable)`.
TwStatus tw_variable_default(struct TwVariable *variable, uint32_t size);

/// Fills in the defaults. `size` is `sizeof(TwRpc)`.
TwStatus tw_rpc_default(struct TwRpc *rpc, uint32_t size);

/// Shows an entity that the server is expected to spawn, such as the client's own rocket. It exists on this client
/// alone, which can move it. Send its id to the server in a call or an input, for a spawn's `replaces`. If the server
/// refuses, or says nothing for two seconds, a denial follows and the entity leaves.
TwStatus tw_client_predict_spawn(TwClient client, const struct TwSpawn *spawn, TwEntityId *entity);

/// Tells a client that an entity which it has predicted will not come, so that it removes that at once.
TwStatus tw_server_refuse_prediction(TwServer server, TwPeerId peer, TwEntityId predicted);

/// Gives the name of a `TwReason`, such as `server_full`. The text is never freed.
TwStatus tw_reason_get_name(uint32_t reason, const char **name);

/// Gives a sentence that explains a `TwReason`. The text is never freed.
TwStatus tw_reason_get_description(uint32_t reason, const char **description);

/// Gives the name of a `TwPeerAction`, such as `spawn`. The text is never freed.
TwStatus tw_peer_action_get_name(uint32_t action, const char **name);

/// Gives a sentence that explains a `TwPeerAction`. The text is never freed.
TwStatus tw_peer_action_get_description(uint32_t action, const char **description);

/// Gives the name of a `TwDenial`, such as `not_owner`. The text is never freed.
TwStatus tw_denial_get_name(uint32_t denial, const char **name);

/// Gives a sentence that explains a `TwDenial`. The text is never freed.
TwStatus tw_denial_get_description(uint32_t denial, const char **description);

/// Gives the name of a `TwTransport`, such as `udp`. The text is never freed.
TwStatus tw_transport_get_name(uint32_t transport, const char **name);

/// Fills in a hand-off that still needs its address and its server. `size` is `sizeof(TwHandoff)`.
TwStatus tw_handoff_default(struct TwHandoff *to, uint32_t size);

/// Sends a peer to another server that has the same `handoff_key`, with a ticket that names its user.
///
/// The peer is frozen from now on: nothing that it sends is acted on. The rest of this poll's events can still name it,
/// so ask `tw_server_is_frozen` before acting on those. An event follows: the peer has disconnected, with
/// `TW_REASON_HANDED_OFF` if all went well, or the hand-off is refused or unanswered.
TwStatus tw_server_hand_off(TwServer server, TwPeerId peer, const struct TwHandoff *to);

/// Gives a flag: whether a peer is being handed off.
TwStatus tw_server_is_frozen(TwServer server, TwPeerId peer, uint32_t *is_frozen);

/// Calls a hand-off off with no refusal in hand. The next poll has the events for what the peer sent meanwhile.
///
/// A client that cheats may have used its ticket too, and be on both servers. Where that matters, kick it instead.
TwStatus tw_server_take_back(TwServer server, TwPeerId peer);

/// Gives the next tick to make inputs for, and the flag `is_due`, which says whether there is one. Call it every frame
/// until there is none. These ticks run just far enough ahead of the server's for an input to be there in time.
TwStatus tw_client_next_input_tick(TwClient client, uint64_t now_us, TwTick *tick, uint32_t *is_due);

/// Says that an input has led a predicted entity to the pose and the predicted variables that it has now. For a new
/// tick the input, of at most `TW_MAX_INPUT_BYTES`, is sent. For one that is applied again, only the state is noted.
TwStatus tw_client_record_input(TwClient client, TwEntityId entity, TwTick tick, const uint8_t *data, uint32_t size);

/// Gives a correction if the server's state of a predicted entity has turned out to differ, and otherwise null. With
/// one, the entity has that state now: apply each of its inputs again, and record it. It is lent until this is next
/// called on the client.
TwStatus tw_client_take_correction(TwClient client, TwEntityId entity, const struct TwCorrection **correction);

/// Gives the inputs for the tick that the next flush sends. Call it once before each flush, and move each entity by its
/// input. An entity has at most one, and none if that has not come in time. They are lent until this is next called on
/// the server.
TwStatus tw_server_take_inputs(TwServer server, struct TwInputBatch *batch);

/// Reads a public key from 64 hexadecimal digits.
TwStatus tw_public_key_parse(const char *text, struct TwPublicKey *key);

/// Writes a public key as text.
TwStatus tw_public_key_format(const struct TwPublicKey *key, struct TwKeyText *text);

/// Makes a new key, from the operating system's generator.
TwStatus tw_server_key_generate(struct TwServerKey *key);

/// Reads a file that `tw_server_key_save` wrote.
TwStatus tw_server_key_load(const char *path, struct TwServerKey *key);

/// Reads the key at `path`, or makes one and saves it there if there is no such file.
TwStatus tw_server_key_load_or_create(const char *path, struct TwServerKey *key);

/// Writes the key to a new file, which on Unix only its owner can read. An existing file is an error.
TwStatus tw_server_key_save(const struct TwServerKey *key, const char *path);

/// Gives the half that clients pin and that tickets name.
TwStatus tw_server_key_get_public(const struct TwServerKey *key, struct TwPublicKey *public_key);

/// Makes a new key, from the operating system's generator.
TwStatus tw_ticket_key_generate(struct TwTicketKey *key);

/// Reads a file that `tw_ticket_key_save` wrote.
TwStatus tw_ticket_key_load(const char *path, struct TwTicketKey *key);

/// Reads the key at `path`, or makes one and saves it there if there is no such file.
TwStatus tw_ticket_key_load_or_create(const char *path, struct TwTicketKey *key);

/// Writes the key to a new file, which on Unix only its owner can read. An existing file is an error.
TwStatus tw_ticket_key_save(const struct TwTicketKey *key, const char *path);

/// Gives the half that servers check tickets with.
TwStatus tw_ticket_key_get_public(const struct TwTicketKey *key, struct TwPublicKey *public_key);

/// Call this first, with the header's `TW_ABI_VERSION` and `TW_ABI_REVISION`. It fails with
/// `TW_STATUS_ABI_MISMATCH` if the library is of another version or is older than the header: go no further then.
TwStatus tw_abi_check(uint32_t version, uint32_t revision);

/// Gives the library's `TW_ABI_REVISION`, for a program that can do without what later ones add.
TwStatus tw_abi_revision(uint32_t *revision);

/// Gives the library's `TW_ABI_VERSION`.
TwStatus tw_abi_version(uint32_t *version);

/// Gives the release of Tickwire that the library is from, such as `0.1.0`. The text is never freed.
TwStatus tw_library_get_version(const char **version);

/// Gives the name of the wire protocol, which both sides of a connection must share. The text is never freed.
TwStatus tw_library_get_protocol(const char **name);

/// Destroys every loop with all that is in it, and every sim, ticker and schema. Their handles stay stale.
///
/// It may be called at any time, from any thread, and any number of times. The library can be used again afterwards.
TwStatus tw_library_close(void);

/// Gives the text of this thread's last failure, or empty text if it has had none. It is lent until the next one.
TwStatus tw_error_get_message(const char **message);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwTurnInfo)`.
TwStatus tw_turn_info_default(struct TwTurnInfo *info, uint32_t size);

/// Gives how the client's lockstep map is doing, or the last one that it was in.
TwStatus tw_client_get_turn_info(TwClient client, struct TwTurnInfo *info);

/// Gives how many turns to run in this frame, and at most `limit`. It spaces them evenly whatever the jitter, and gives
/// more while the game is behind. Choose a `limit` that the game can simulate in one frame.
TwStatus tw_client_turns_due(TwClient client, uint32_t limit, uint32_t *count);

/// Gives the turn that the client owes an input for now, or 0. Send one, if only an empty one, until this gives 0.
TwStatus tw_client_input_due(TwClient client, TwTurn *turn);

/// Sends the player's input for a turn, which has to be later than that of its last input.
TwStatus tw_client_submit_input(TwClient client, TwTurn turn, const uint8_t *data, uint32_t size);

/// Reports a checksum of the game's state after the turn that it took last. One that the turn did not want is ignored.
/// A spectator's and a replay's are compared with what the players agreed on.
TwStatus tw_client_report_checksum(TwClient client, uint64_t checksum);

/// Answers a wish for a snapshot with the game's whole state after the turn that it took last. No bytes decline.
TwStatus tw_client_supply_snapshot(TwClient client, const uint8_t *data, uint32_t size);

/// Gives up the client's seat, or asks for one. Call it before `tw_client_ready` to only watch, and with 0 to come back
/// after being dropped. It holds until the client changes maps.
TwStatus tw_client_set_spectating(TwClient client, uint32_t is_spectating);

/// Asks the server to pause the map, or to resume it. Only a player may, and only if the map says so. One that
/// is on its way back to its seat may resume it.
TwStatus tw_client_set_paused(TwClient client, uint32_t is_paused);

/// Fills in the default settings. `size` is `sizeof(TwLockstepConfig)`.
TwStatus tw_lockstep_config_default(struct TwLockstepConfig *config, uint32_t size);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwLockstepInfo)`.
TwStatus tw_lockstep_info_default(struct TwLockstepInfo *info, uint32_t size);

/// Gives how a lockstep map is doing.
TwStatus tw_server_get_lockstep_info(TwServer server, TwMapId map, struct TwLockstepInfo *info);

/// Starts a lockstep map at the next flush, with fewer players than it waits for. It still needs one.
TwStatus tw_server_start_turns(TwServer server, TwMapId map);

/// Pauses a lockstep map, or resumes it. Nobody is dropped while it is paused.
TwStatus tw_server_set_paused(TwServer server, TwMapId map, uint32_t is_paused);

/// Keeps a peer from having a seat in its lockstep map, or lets it again. It holds until the peer changes maps.
TwStatus tw_server_set_spectating(TwServer server, TwPeerId peer, uint32_t is_spectating);

/// Gives a peer's seat in its map, or `TW_NO_ID`.
TwStatus tw_server_get_seat(TwServer server, TwPeerId peer, TwSeat *seat);

/// Gives the peer that has a seat in a lockstep map, or 0.
TwStatus tw_server_get_seated_peer(TwServer server, TwMapId map, TwSeat seat, TwPeerId *peer);

/// Keeps the lines of this `TwLogLevel` and those that matter more. It starts at `TW_LOG_LEVEL_WARN`.
TwStatus tw_log_set_level(uint32_t level);

/// Takes the lines logged since the last call. They are lent until this thread calls it again, or exits.
///
/// At most 1,024 lines are kept between calls. If there were more, a last line says how many.
TwStatus tw_log_poll(struct TwLogBatch *batch);

/// Fills in the default settings. `size` is `sizeof(TwMapConfig)`.
TwStatus tw_map_config_default(struct TwMapConfig *config, uint32_t size);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwPeerInfo)`.
TwStatus tw_peer_info_default(struct TwPeerInfo *info, uint32_t size);

/// Creates a map. A null `config` gives the defaults.
TwStatus tw_server_create_map(TwServer server, const struct TwMapConfig *config, TwMapId *map);

/// Removes a map and despawns its entities. Its peers leave it, and stay connected.
TwStatus tw_server_remove_map(TwServer server, TwMapId map);

/// Lists the maps.
TwStatus tw_server_list_maps(TwServer server, TwMapId *maps, uint32_t capacity, uint32_t *count);

/// Gives a map's settings. What they point to is lent until the next call on this loop that lends.
TwStatus tw_server_get_map_config(TwServer server, TwMapId map, struct TwMapConfig *config);

/// Sends a peer to a map, out of any that it was in. It gets the map's entities once it has said that it is ready.
///
/// What it owns stays where it is, its player too: bring that along with `tw_server_move_entity`.
TwStatus tw_server_enter_map(TwServer server, TwPeerId peer, TwMapId map);

/// Takes a peer out of its map, if it is in one. It stays connected, and keeps what it owns.
TwStatus tw_server_leave_map(TwServer server, TwPeerId peer);

/// Gives a peer's map, its readiness and its player.
TwStatus tw_server_get_peer_info(TwServer server, TwPeerId peer, struct TwPeerInfo *info);

/// Gives the map that the client is in, or 0.
TwStatus tw_client_get_map(TwClient client, TwMapId *map);

/// Gives the settings of the client's map. What they point to is lent until the next call on this loop that lends.
///
/// In no map, it fails with `TW_STATUS_INVALID_OPERATION`.
TwStatus tw_client_get_map_config(TwClient client, struct TwMapConfig *config);

/// Says that the client has loaded a map, so that its entities come. If it has been sent on to another map meanwhile,
/// nothing happens.
TwStatus tw_client_ready(TwClient client, TwMapId map);

/// Gives a flag: whether the client has said that it is ready in its present map.
TwStatus tw_client_is_ready(TwClient client, uint32_t *is_ready);

/// Gives a function of one number. `op` is a `TwFixedUnary`.
TwStatus tw_fixed_unary(uint32_t op, TwFixed x, TwFixed *result);

/// Gives a function of two numbers. `op` is a `TwFixedBinary`.
TwStatus tw_fixed_binary(uint32_t op, TwFixed a, TwFixed b, TwFixed *result);

/// Goes from `a` at `t` = 0 to `b` at 1, and beyond.
TwStatus tw_fixed_lerp(TwFixed a, TwFixed b, TwFixed t, TwFixed *result);

/// Gives a fraction, by the rules of division.
TwStatus tw_fixed_from_ratio(int32_t numerator, int32_t denominator, TwFixed *result);

/// Gives the nearest number, with ties to even and zero for NaN. For constants only.
TwStatus tw_fixed_from_double(double value, TwFixed *result);

/// Gives the nearest double, for display only.
TwStatus tw_fixed_to_double(TwFixed x, double *result);

/// Gives a number rounded down.
TwStatus tw_fixed_to_int(TwFixed x, int32_t *result);

/// Starts the sequence of a seed.
TwStatus tw_random_seed(uint64_t seed, struct TwRandom *result);

/// Gives the next 64 bits.
TwStatus tw_random_next_u64(struct TwRandom *random, uint64_t *result);

/// Gives the upper half of the next 64 bits.
TwStatus tw_random_next_u32(struct TwRandom *random, uint32_t *result);

/// Gives a number under `bound`, each as likely as any other. A bound of 0 gives 0.
TwStatus tw_random_below(struct TwRandom *random, uint32_t bound, uint32_t *result);

/// Gives a number from `low` up to but not including `high`. An empty range gives `low`.
TwStatus tw_random_range(struct TwRandom *random, int32_t low, int32_t high, int32_t *result);

/// Gives a number from 0 up to but not including 1.
TwStatus tw_random_fixed(struct TwRandom *random, TwFixed *result);

/// Gives the checksum of nothing, to add to. It is 64-bit FNV-1a: it finds accidents, not forgery.
TwStatus tw_checksum_start(uint64_t *result);

/// Adds bytes to a checksum.
TwStatus tw_checksum_write_bytes(uint64_t *checksum, const uint8_t *bytes, uint32_t count);

/// Adds 64-bit integers to a checksum, each lowest byte first: `TwFixed` numbers, or a vector's components in order.
TwStatus tw_checksum_write_numbers(uint64_t *checksum, const int64_t *numbers, uint32_t count);

/// Adds two vectors.
TwStatus tw_fixed_vec2_add(struct TwFixedVec2 a, struct TwFixedVec2 b, struct TwFixedVec2 *result);

/// Subtracts `b` from `a`.
TwStatus tw_fixed_vec2_sub(struct TwFixedVec2 a, struct TwFixedVec2 b, struct TwFixedVec2 *result);

/// Scales a vector.
TwStatus tw_fixed_vec2_mul(struct TwFixedVec2 a, TwFixed factor, struct TwFixedVec2 *result);

/// Divides a vector.
TwStatus tw_fixed_vec2_div(struct TwFixedVec2 a, TwFixed divisor, struct TwFixedVec2 *result);

/// Gives the dot product.
TwStatus tw_fixed_vec2_dot(struct TwFixedVec2 a, struct TwFixedVec2 b, TwFixed *result);

/// Gives the length, rounded down.
TwStatus tw_fixed_vec2_length(struct TwFixedVec2 a, TwFixed *result);

/// Gives the vector of length 1 in the same direction. Zero stays zero.
TwStatus tw_fixed_vec2_normalize(struct TwFixedVec2 a, struct TwFixedVec2 *result);

/// Goes from `a` at `t` = 0 to `b` at 1, and beyond.
TwStatus tw_fixed_vec2_lerp(struct TwFixedVec2 a, struct TwFixedVec2 b, TwFixed t, struct TwFixedVec2 *result);

/// Gives the point `step` from `a` towards `b`, or `b` once in reach. A negative step counts as zero.
TwStatus tw_fixed_vec2_move_towards(struct TwFixedVec2 a,
                                    struct TwFixedVec2 b,
                                    TwFixed step,
                                    struct TwFixedVec2 *result);

/// Gives the 2D cross product.
TwStatus tw_fixed_vec2_perp_dot(struct TwFixedVec2 a, struct TwFixedVec2 b, TwFixed *result);

/// Gives the vector of length 1 at an angle in radians from x towards y.
TwStatus tw_fixed_vec2_from_angle(TwFixed angle, struct TwFixedVec2 *result);

/// Gives the angle from x towards y, from -pi to pi. That of zero is zero.
TwStatus tw_fixed_vec2_angle(struct TwFixedVec2 a, TwFixed *result);

/// Turns a vector by an angle in radians from x towards y.
TwStatus tw_fixed_vec2_rotate(struct TwFixedVec2 a, TwFixed angle, struct TwFixedVec2 *result);

/// Adds two vectors.
TwStatus tw_fixed_vec3_add(struct TwFixedVec3 a, struct TwFixedVec3 b, struct TwFixedVec3 *result);

/// Subtracts `b` from `a`.
TwStatus tw_fixed_vec3_sub(struct TwFixedVec3 a, struct TwFixedVec3 b, struct TwFixedVec3 *result);

/// Scales a vector.
TwStatus tw_fixed_vec3_mul(struct TwFixedVec3 a, TwFixed factor, struct TwFixedVec3 *result);

/// Divides a vector.
TwStatus tw_fixed_vec3_div(struct TwFixedVec3 a, TwFixed divisor, struct TwFixedVec3 *result);

/// Gives the dot product.
TwStatus tw_fixed_vec3_dot(struct TwFixedVec3 a, struct TwFixedVec3 b, TwFixed *result);

/// Gives the length, rounded down.
TwStatus tw_fixed_vec3_length(struct TwFixedVec3 a, TwFixed *result);

/// Gives the vector of length 1 in the same direction. Zero stays zero.
TwStatus tw_fixed_vec3_normalize(struct TwFixedVec3 a, struct TwFixedVec3 *result);

/// Goes from `a` at `t` = 0 to `b` at 1, and beyond.
TwStatus tw_fixed_vec3_lerp(struct TwFixedVec3 a, struct TwFixedVec3 b, TwFixed t, struct TwFixedVec3 *result);

/// Gives the point `step` from `a` towards `b`, or `b` once in reach. A negative step counts as zero.
TwStatus tw_fixed_vec3_move_towards(struct TwFixedVec3 a,
                                    struct TwFixedVec3 b,
                                    TwFixed step,
                                    struct TwFixedVec3 *result);

/// Gives the cross product.
TwStatus tw_fixed_vec3_cross(struct TwFixedVec3 a, struct TwFixedVec3 b, struct TwFixedVec3 *result);

/// Moves an entity, so that nobody sees it on the way there.
TwStatus tw_server_teleport(TwServer server, TwEntityId entity, const struct TwPose *pose);

/// Gives the latest of one of an entity's child poses, by its index in the kind.
TwStatus tw_server_get_child_pose(TwServer server, TwEntityId entity, uint32_t child, struct TwChildPose *pose);

/// Sets a child pose of an entity. It is a part of the entity's pose.
TwStatus tw_server_set_child_pose(TwServer server, TwEntityId entity, uint32_t child, const struct TwChildPose *pose);

/// Moves an entity that the client moves or predicts, so that nobody sees it on the way there.
TwStatus tw_client_teleport(TwClient client, TwEntityId entity, const struct TwPose *pose);

/// Gives the latest of one of an entity's child poses, by its index in the kind.
TwStatus tw_client_get_child_pose(TwClient client, TwEntityId entity, uint32_t child, struct TwChildPose *pose);

/// Sets a child pose of an entity that the client moves or predicts. It is a part of the entity's pose.
TwStatus tw_client_set_child_pose(TwClient client, TwEntityId entity, uint32_t child, const struct TwChildPose *pose);

/// Like `tw_client_set_poses`, for poses that are from another time than the last poll's, such as a physics step's.
/// `time_us` is on the clock of `tw_loop_now`.
TwStatus tw_client_set_poses_at(TwClient client,
                                const TwEntityId *entities,
                                const struct TwPose *poses,
                                uint32_t count,
                                uint64_t time_us);

/// Fills in the defaults. `size` is `sizeof(TwLimits)`.
TwStatus tw_limits_default(struct TwLimits *limits, uint32_t size);

/// Sets how fast and where an entity's owner may move it, or with null goes back to its kind's limit. A move beyond
/// that raises a denial on the server, and the owner is put back.
TwStatus tw_server_set_limits(TwServer server, TwEntityId entity, const struct TwLimits *limits);

/// Creates a loop on the real network. A null `config` gives the defaults.
TwStatus tw_loop_create(const struct TwLoopConfig *config, TwLoop *net);

/// Destroys a loop with its servers, clients and searches. A poll that is waiting on another thread returns first.
TwStatus tw_loop_destroy(TwLoop net);

/// Starts a server on UDP and TCP at one port. A null `config` gives the defaults.
///
/// `address` is `HOST:PORT`, `HOST`, or `:PORT` or empty text for every address. Port 0 takes any free port. A host is
/// an IP address, or a name, whose lookup blocks.
TwStatus tw_loop_listen(TwLoop net, const char *address, const struct TwServerConfig *config, TwServer *server);

/// Starts a client that joins `HOST` or `HOST:PORT`. An event tells how that went. A null `config` gives the defaults.
TwStatus tw_loop_connect(TwLoop net, const char *address, const struct TwClientConfig *config, TwClient *client);

/// Starts a server with no sockets. Its players come by `tw_server_join`, or over a transport of the game's own by
/// `tw_server_push`.
TwStatus tw_loop_listen_without_sockets(TwLoop net, const struct TwServerConfig *config, TwServer *server);

/// Starts a client of a server, in that server's loop: the host's player. Its packets stay in memory.
///
/// It needs no ticket. Where `config` is null, or has no game's name or no password, it takes the server's.
TwStatus tw_server_join(TwServer server, const struct TwClientConfig *config, TwClient *client);

/// Reads the network, sends what timers owe, and gives the events.
///
/// It returns as soon as there are some, when its work budget is spent, on a signal, or after `timeout_us`. The events
/// and all that they point to are lent until the loop is next polled or is destroyed.
TwStatus tw_loop_poll(TwLoop net, uint64_t timeout_us, struct TwEventBatch *batch);

/// Gives a flag: whether the last poll left input unread, so that it pays to poll again at once.
TwStatus tw_loop_has_backlog(TwLoop net, uint32_t *has_backlog);

/// Sends the tick of every server and client in the loop.
TwStatus tw_loop_flush(TwLoop net);

/// Gives the time on the loop's clock.
TwStatus tw_loop_now(TwLoop net, uint64_t *now_us);

/// Gives the date on the loop's host, in seconds since 1970. Only tickets use it.
TwStatus tw_loop_get_date(TwLoop net, uint64_t *date);

/// Does this to all of the loop's packets, once on their way out and once on their way in. Null switches it off.
TwStatus tw_loop_set_conditions(TwLoop net, const struct TwConditions *conditions);

/// Starts to drain: takes no newcomers, tells every client with `text`, which may be null, and closes after `time_us`,
/// or as soon as there are no peers. A later call can only bring that forward. The time is at most 7 days.
TwStatus tw_server_drain(TwServer server, uint64_t time_us, const char *text);

/// Gives a flag: whether `tw_server_drain` has been called.
TwStatus tw_server_is_draining(TwServer server, uint32_t *is_draining);

/// Only for `tw_ops_update`: gives what an inspector shows, as bytes that the `tickwire_ops` of the same release reads.
/// They are lent until this loop's next report.
///
/// Beside the totals it holds `flags`, a sum of `TW_REPORT_` values, and what the peer `view` sees, unless that is 0.
TwStatus tw_server_report(TwServer server, uint32_t flags, TwPeerId view, const uint8_t **bytes, uint32_t *size);

/// Gives the peer that owns an entity, or 0 if the server does.
TwStatus tw_server_get_owner(TwServer server, TwEntityId entity, TwPeerId *owner);

/// Lists the entities that a peer owns.
TwStatus tw_server_list_owned(TwServer server, TwPeerId peer, TwEntityId *entities, uint32_t capacity, uint32_t *count);

/// Hands an entity to a peer, or with 0 to the server, whatever its kind and its lock say. With a new owner it is
/// unlocked, and is nobody's player.
TwStatus tw_server_set_owner(TwServer server, TwEntityId entity, TwPeerId owner);

/// Sets a flag: whether requests to own an entity are denied.
TwStatus tw_server_set_locked(TwServer server, TwEntityId entity, uint32_t is_locked);

/// Makes an entity a peer's player, and hands it to that peer if need be. With 0 the peer has no player.
TwStatus tw_server_set_player(TwServer server, TwPeerId peer, TwEntityId player);

/// Answers a request to own an entity, and gives a flag: whether the peer has the entity by that. It has not when the
/// request has ended meanwhile: another peer got the entity, or five seconds have passed.
TwStatus tw_server_answer_request(TwServer server,
                                  TwPeerId peer,
                                  TwEntityId entity,
                                  uint32_t is_granted,
                                  uint32_t *is_owner);

/// Gives the user that a peer is: what `tw_server_set_user` said, or else its ticket, or else empty text. It is lent
/// until the next call on this loop that lends.
TwStatus tw_server_get_user(TwServer server, TwPeerId peer, const char **user);

/// Says which user a peer is, for a game with a login of its own. Another peer that is this user is disconnected,
/// and entities that wait for the user pass to this one. If the user is banned, this peer is disconnected instead.
TwStatus tw_server_set_user(TwServer server, TwPeerId peer, const char *user);

/// Sets what the inspector calls a peer, cut to 64 bytes, in place of its user or its roster data.
TwStatus tw_server_set_label(TwServer server, TwPeerId peer, const char *label);

/// Gives the peer that owns an entity in view, or 0 if the server does.
TwStatus tw_client_get_owner(TwClient client, TwEntityId entity, TwPeerId *owner);

/// Asks to own an entity, which the client can move at once. A change of owner follows, or else a denial and, if the
/// client has moved the entity, a move that puts it back.
TwStatus tw_client_request_ownership(TwClient client, TwEntityId entity);

/// Hands an entity to the server, after its last pose and writes.
TwStatus tw_client_release_ownership(TwClient client, TwEntityId entity);

/// Hands an entity to another peer in its map. Its kind has to grant requests.
TwStatus tw_client_give_ownership(TwClient client, TwEntityId entity, TwPeerId peer);

/// Sets a flag: whether others' requests for an entity that the client owns are denied.
TwStatus tw_client_set_locked(TwClient client, TwEntityId entity, uint32_t is_locked);

/// Gives where a child with `pose` is, when its parent has the pose `parent`.
TwStatus tw_pose_within(const struct TwPose *pose, const struct TwPose *parent, struct TwPose *result);

/// Gives the pose that a child of `parent` needs, to be at `pose`.
TwStatus tw_pose_relative_to(const struct TwPose *pose, const struct TwPose *parent, struct TwPose *result);

/// Fills in the defaults. `size` is `sizeof(TwPoseSettings)`.
TwStatus tw_pose_settings_default(struct TwPoseSettings *pose, uint32_t size);

/// Fills in the defaults of a 2D game: x and y, and rotation about z. `size` is `sizeof(TwPoseSettings)`.
TwStatus tw_pose_settings_flat(struct TwPoseSettings *pose, uint32_t size);

/// Gives how far the oldest undelivered message to a peer on a channel has come.
TwStatus tw_server_get_send_progress(TwServer server, TwPeerId peer, TwChannel channel, struct TwProgress *progress);

/// Gives how far the message that a peer is sending on a channel has come.
TwStatus tw_server_get_receive_progress(TwServer server, TwPeerId peer, TwChannel channel, struct TwProgress *progress);

/// Gives how far the oldest undelivered message to the server on a channel has come.
TwStatus tw_client_get_send_progress(TwClient client, TwChannel channel, struct TwProgress *progress);

/// Gives how far the message that the server is sending on a channel has come.
TwStatus tw_client_get_receive_progress(TwClient client, TwChannel channel, struct TwProgress *progress);

/// Fills in a service that still needs its address. `size` is `sizeof(TwRendezvous)`.
TwStatus tw_rendezvous_default(struct TwRendezvous *rendezvous, uint32_t size);

/// Starts a client of the host that has a join code. An event tells how that went. A null `config` gives the defaults.
///
/// It goes straight to the host where the two NATs allow, and otherwise through the service's relay. The host has to
/// prove the key that it registered, or the one in `config` if that has one.
TwStatus tw_loop_connect_by_code(TwLoop net,
                                 const struct TwRendezvous *rendezvous,
                                 const char *code,
                                 const struct TwClientConfig *config,
                                 TwClient *client);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwReplayInfo)`.
TwStatus tw_replay_info_default(struct TwReplayInfo *info, uint32_t size);

/// Reads and checks all of a replay file. One that is cut short is no error; one that is damaged or foreign is. The
/// names are lent until this thread next calls this, or ends.
TwStatus tw_replay_info_load(const char *path, struct TwReplayInfo *info);

/// Writes a lockstep map's turns to a new file: those so far, and each later one as it is sealed. It ends with
/// `tw_server_stop_recording`, or with the map or the server.
TwStatus tw_server_record(TwServer server, TwMapId map, const char *path);

/// Ends a map's replay file, if it has one.
TwStatus tw_server_stop_recording(TwServer server, TwMapId map);

/// Starts a client that plays a replay file, as a spectator of its map. Its events are map entered, turns follow, any
/// desync, and replay ended. A file from another `game` is refused, unless `game` is null or empty.
TwStatus tw_loop_play_replay(TwLoop net, const char *path, const char *game, TwClient *client);

/// Makes a replay's turns fall due this many times as fast, from 0 to 1,000. With 0 it is paused.
TwStatus tw_client_set_replay_speed(TwClient client, float speed);

/// Fills in a sphere at the entity's origin, which still needs its radius. `size` is `sizeof(TwHitbox)`.
TwStatus tw_hitbox_default(struct TwHitbox *hitbox, uint32_t size);

/// Fills in a ray that still needs its direction and its distance. `size` is `sizeof(TwRay)`.
TwStatus tw_ray_default(struct TwRay *ray, uint32_t size);

/// Fills in a sphere that still needs its radius. `size` is `sizeof(TwSphere)`.
TwStatus tw_sphere_default(struct TwSphere *sphere, uint32_t size);

/// Gives an entity its hitboxes, and keeps its past from now on. With none, only the past is kept. Each has to
/// have been passed to `tw_hitbox_default`.
TwStatus tw_server_set_hitboxes(TwServer server, TwEntityId entity, const struct TwHitbox *hitboxes, uint32_t count);

/// Gives what a peer is likely to have seen when it sent what has just arrived. A call or an input carries an exact
/// one.
TwStatus tw_server_get_viewpoint(TwServer server, TwPeerId peer, struct TwViewpoint *viewpoint);

/// Gives where in its map an entity was on the screen of a viewpoint, at most `max_rewind_us` ago. Its hitboxes have to
/// be set first.
TwStatus tw_server_get_pose_as_seen(TwServer server,
                                    TwEntityId entity,
                                    const struct TwViewpoint *viewpoint,
                                    struct TwPose *pose);

/// Gives the first hitbox in a map that a ray meets, or null, as they were at a viewpoint or, with null, as they are
/// now. It is lent until the next call on this loop that lends.
TwStatus tw_server_cast_ray(TwServer server,
                            TwMapId map,
                            const struct TwViewpoint *viewpoint,
                            const struct TwRay *ray,
                            const struct TwHit **hit);

/// Gives the hitboxes in a map that a sphere touches, as they were at a viewpoint or, with null, as they are now. They
/// are lent until the next call on this loop that lends.
TwStatus tw_server_overlap_sphere(TwServer server,
                                  TwMapId map,
                                  const struct TwViewpoint *viewpoint,
                                  const struct TwSphere *sphere,
                                  struct TwHitBatch *batch);

/// Sets up to 256 bytes that the roster shows beside a peer, such as its name and team.
TwStatus tw_server_set_roster_data(TwServer server, TwPeerId peer, const uint8_t *data, uint32_t size);

/// Gives every peer of the server, this one among them, if the server keeps a roster. The entries are lent until the
/// next call on this loop that lends.
TwStatus tw_client_get_roster(TwClient client, struct TwRosterBatch *batch);

/// Gives a pose for this frame of every entity that the client does not move itself, and of those that it predicts, in
/// no particular order. Call it once a frame. Poses are kept for smoothing from the first call on. The samples and what
/// they point to are lent until this is next called on the client.
TwStatus tw_client_sample(TwClient client, uint64_t now_us, struct TwSampleBatch *batch);

/// Gives a variable as it was at the moment that its entity is shown at, if it is one that is interpolated, and
/// otherwise its latest value. What that points to is lent until the next call on this loop that lends.
TwStatus tw_client_sample_variable(TwClient client,
                                   uint64_t now_us,
                                   TwEntityId entity,
                                   TwVariableId variable,
                                   struct TwValue *value);

/// Creates a schema with no kinds.
TwStatus tw_schema_create(TwSchema *schema);

/// Creates a schema from TOML. An error names the line and the cause.
TwStatus tw_schema_from_toml(const char *toml, TwSchema *schema);

/// Creates a schema from a TOML file. An error names the file, the line and the cause.
TwStatus tw_schema_load(const char *path, TwSchema *schema);

/// Creates a copy of the server's schema. Destroy it when you are done with it.
TwStatus tw_server_get_schema(TwServer server, TwSchema *schema);

/// Creates a copy of the schema in use: the client's own, or the server's if it brought none. Destroy it when you are
/// done with it.
///
/// Unless the client is connected, it fails with `TW_STATUS_NOT_CONNECTED`.
TwStatus tw_client_get_schema(TwClient client, TwSchema *schema);

/// Destroys a schema. Servers and clients keep the copies that they have made.
TwStatus tw_schema_destroy(TwSchema schema);

/// Gives the schema as TOML. The text is lent until this is next called on the schema, or that is destroyed.
TwStatus tw_schema_to_toml(TwSchema schema, const char **toml);

/// Writes a TOML file, in place of any that is there.
TwStatus tw_schema_save(TwSchema schema, const char *path);

/// Adds a kind. A null `pose` gives the defaults. Kinds are numbered in the order in which they are added, and so are a
/// kind's members.
TwStatus tw_schema_add_kind(TwSchema schema,
                            const struct TwKind *kind,
                            const struct TwPoseSettings *pose,
                            TwKindId *id);

/// Adds a variable to a kind.
TwStatus tw_schema_add_variable(TwSchema schema, TwKindId kind, const struct TwVariable *variable, TwVariableId *id);

/// Adds an RPC to a kind.
TwStatus tw_schema_add_rpc(TwSchema schema, TwKindId kind, const struct TwRpc *rpc, TwRpcId *id);

/// Gives the kind with this name.
TwStatus tw_schema_get_kind_id(TwSchema schema, const char *name, TwKindId *id);

/// Gives a kind's variable with this name.
TwStatus tw_schema_get_variable_id(TwSchema schema, TwKindId kind, const char *name, TwVariableId *id);

/// Gives a kind's RPC with this name.
TwStatus tw_schema_get_rpc_id(TwSchema schema, TwKindId kind, const char *name, TwRpcId *id);

/// Gives the index of a kind's child pose with this name.
TwStatus tw_schema_get_child_index(TwSchema schema, TwKindId kind, const char *name, uint32_t *index);

/// Lists the kinds, in order.
TwStatus tw_schema_list_kinds(TwSchema schema, TwKindId *kinds, uint32_t capacity, uint32_t *count);

/// Lists a kind's variables, in order.
TwStatus tw_schema_list_variables(TwSchema schema,
                                  TwKindId kind,
                                  TwVariableId *variables,
                                  uint32_t capacity,
                                  uint32_t *count);

/// Lists a kind's RPCs, in order.
TwStatus tw_schema_list_rpcs(TwSchema schema, TwKindId kind, TwRpcId *rpcs, uint32_t capacity, uint32_t *count);

/// Gives a kind's settings. Its name is lent until the schema is destroyed.
TwStatus tw_schema_get_kind(TwSchema schema, TwKindId id, struct TwKind *kind);

/// Gives how a kind's poses are sent and shown. What that points to is lent until the schema is destroyed.
TwStatus tw_schema_get_pose_settings(TwSchema schema, TwKindId kind, struct TwPoseSettings *pose);

/// Gives a variable's settings. Its name and its type are lent until the schema is destroyed.
TwStatus tw_schema_get_variable(TwSchema schema, TwVariableId id, struct TwVariable *variable);

/// Gives an RPC's settings. Its name and its parameters are lent until the schema is destroyed.
TwStatus tw_schema_get_rpc(TwSchema schema, TwRpcId id, struct TwRpc *rpc);

/// Fills in the default settings. `size` is `sizeof(TwLanSearch)`.
TwStatus tw_lan_search_default(struct TwLanSearch *settings, uint32_t size);

/// Starts to list the hosts on this host's networks whose config has this `game`, and which take newcomers.
///
/// A search goes on while the loop is polled, and raises no events. Null is the empty name, or the default settings.
TwStatus tw_loop_search_lan(TwLoop net, const char *game, const struct TwLanSearch *settings, TwSearch *search);

/// Starts to list a rendezvous service's public hosts, as `tw_loop_search_lan` does a LAN's.
///
/// A null `game` is the empty name.
TwStatus tw_loop_search_rendezvous(TwLoop net,
                                   const char *game,
                                   const struct TwRendezvous *rendezvous,
                                   TwSearch *search);

/// Stops a search and frees its list. One that has ended needs this too, unless its loop is destroyed.
TwStatus tw_search_destroy(TwSearch search);

/// Gives how far a search has come.
TwStatus tw_search_get_state(TwSearch search, TwSearchState *state);

/// Gives the games that it has found so far. Each keeps its place. They are lent until the next call on this loop that
/// lends.
TwStatus tw_search_get_games(TwSearch search, struct TwFoundGameBatch *batch);

/// Gives why a search failed, or empty text. It can come from the service, and is lent as the games are.
TwStatus tw_search_get_failure(TwSearch search, const char **text);

/// Frees a server and its port at once, with a goodbye to its peers that may be lost. `tw_server_close` is gentler.
TwStatus tw_server_destroy(TwServer server);

/// Takes no more newcomers, delivers what is queued, and disconnects every peer. Keep polling until it is closed.
TwStatus tw_server_close(TwServer server);

/// Gives a flag: whether `tw_server_close` has finished.
TwStatus tw_server_is_closed(TwServer server, uint32_t *is_closed);

/// Gives a flag: whether calls since the last poll, such as a kick, have caused events. The next poll has them at once.
TwStatus tw_server_has_events(TwServer server, uint32_t *has_events);

/// Sends the tick of this server alone.
TwStatus tw_server_flush(TwServer server);

/// Gives the address at which the server listens, with the real port where 0 was asked for.
TwStatus tw_server_get_address(TwServer server, struct TwAddress *address);

/// Gives the server's settings, with null for its keys and its password, and 0 for its schema. What they point to is
/// lent until the server is destroyed.
TwStatus tw_server_get_config(TwServer server, struct TwServerConfig *config);

/// Gives the last tick that was flushed.
TwStatus tw_server_get_tick(TwServer server, TwTick *tick);

/// Gives the server's totals.
TwStatus tw_server_get_stats(TwServer server, struct TwServerStats *stats);

/// Gives the number of peers, suspended ones included.
TwStatus tw_server_get_peer_count(TwServer server, uint32_t *count);

/// Lists the peers, suspended ones included.
TwStatus tw_server_list_peers(TwServer server, TwPeerId *peers, uint32_t capacity, uint32_t *count);

/// Gives the state and totals of one peer's connection.
TwStatus tw_server_get_peer_stats(TwServer server, TwPeerId peer, struct TwLinkStats *stats);

/// Queues a message for one peer. A reliable one is either refused here or delivered.
TwStatus tw_server_send(TwServer server, TwPeerId peer, TwChannel channel, const uint8_t *data, uint32_t size);

/// Queues a message for every peer. A peer whose queue cannot take a reliable one is disconnected as too slow.
TwStatus tw_server_broadcast(TwServer server, TwChannel channel, const uint8_t *data, uint32_t size);

/// Queues a message for some peers, as `tw_server_broadcast` does for all. Those that have left are passed over.
TwStatus tw_server_send_to_peers(TwServer server,
                                 const TwPeerId *peers,
                                 uint32_t peer_count,
                                 TwChannel channel,
                                 const uint8_t *data,
                                 uint32_t size);

/// Queues a message for the peers that are ready in a map, as `tw_server_broadcast` does for all.
TwStatus tw_server_send_to_map(TwServer server, TwMapId map, TwChannel channel, const uint8_t *data, uint32_t size);

/// Disconnects a peer, with text for its player, which may be null.
TwStatus tw_server_kick(TwServer server, TwPeerId peer, const char *text);

/// Gives a flag: whether a peer has gone silent, and may still resume.
TwStatus tw_server_is_suspended(TwServer server, TwPeerId peer, uint32_t *is_suspended);

/// Sets the most bytes a second that one peer is sent, in place of the config's. 0 is no limit.
TwStatus tw_server_set_bytes_per_second(TwServer server, TwPeerId peer, uint32_t cap);

/// Creates an entity in a map.
TwStatus tw_server_spawn(TwServer server, TwMapId map, const struct TwSpawn *spawn, TwEntityId *entity);

/// Removes an entity. Its children stay where they are, with no parent.
TwStatus tw_server_despawn(TwServer server, TwEntityId entity);

/// Gives an entity's kind, map, owner and parent.
TwStatus tw_server_get_entity_info(TwServer server, TwEntityId entity, struct TwEntityInfo *info);

/// Lists the entities of a map.
TwStatus tw_server_list_entities(TwServer server,
                                 TwMapId map,
                                 TwEntityId *entities,
                                 uint32_t capacity,
                                 uint32_t *count);

/// Sets the poses of `count` entities. If some are refused, the rest are still set and the first failure is reported.
TwStatus tw_server_set_poses(TwServer server, const TwEntityId *entities, const struct TwPose *poses, uint32_t count);

/// Gives the quantised poses of `count` entities. An unknown one gets a pose at the origin, the rest are still read,
/// and the first failure is reported.
TwStatus tw_server_get_poses(TwServer server, const TwEntityId *entities, struct TwPose *poses, uint32_t count);

/// Like `tw_server_get_poses`, but gives where each entity is in its map, and not relative to its parent.
TwStatus tw_server_get_map_poses(TwServer server, const TwEntityId *entities, struct TwPose *poses, uint32_t count);

/// Attaches an entity to a parent in the same map, or with 0 to none, at a pose relative to that. With a null `pose` it
/// stays where it is.
TwStatus tw_server_set_parent(TwServer server, TwEntityId entity, TwEntityId parent, const struct TwPose *pose);

/// Lists the entities that are attached to one.
TwStatus tw_server_list_children(TwServer server,
                                 TwEntityId entity,
                                 TwEntityId *children,
                                 uint32_t capacity,
                                 uint32_t *count);

/// Gives the entity of a map that has this scene key, or 0.
TwStatus tw_server_get_scene_entity(TwServer server, TwMapId map, uint64_t scene_key, TwEntityId *entity);

/// Moves an entity away from any parent and, with its descendants, to a pose in a map. They keep their ids, owners,
/// variables and buffered calls, and lose their scene keys.
TwStatus tw_server_move_entity(TwServer server, TwEntityId entity, TwMapId map, const struct TwPose *pose);

/// Despawns all that a peer owns, and gives how many entities that was.
TwStatus tw_server_despawn_owned(TwServer server, TwPeerId peer, uint32_t *count);

/// Fills in the default settings. `size` is `sizeof(TwServiceConfig)`.
TwStatus tw_service_config_default(struct TwServiceConfig *config, uint32_t size);

/// Readies the struct for `tw_server_get_service_stats`. `size` is `sizeof(TwServiceStats)`.
TwStatus tw_service_stats_default(struct TwServiceStats *stats, uint32_t size);

/// Starts a rendezvous service. `address` is as for `tw_loop_listen`, and a null `config` gives the defaults.
///
/// The service is a server whose peers are the hosts and players that use it, so the calls for a server's address, its
/// key, bans and closing apply. It raises no events, and needs polls and no flush.
TwStatus tw_loop_serve_rendezvous(TwLoop net,
                                  const char *address,
                                  const struct TwServiceConfig *config,
                                  TwServer *server);

/// Gives the figures of a server that `tw_loop_serve_rendezvous` started.
TwStatus tw_server_get_service_stats(TwServer server, struct TwServiceStats *stats);

/// Lists the entities in a peer's view, as of the last flush.
TwStatus tw_server_list_view(TwServer server, TwPeerId peer, TwEntityId *entities, uint32_t capacity, uint32_t *count);

/// Gives a flag: whether the rules let a peer see an entity now.
TwStatus tw_server_is_visible(TwServer server, TwPeerId peer, TwEntityId entity, uint32_t *is_visible);

/// Sets who sees one entity to a `TwVisibility`, in place of what its kind says.
TwStatus tw_server_set_visibility(TwServer server, TwEntityId entity, uint32_t visibility);

/// Puts an entity into a group, or with 0 into none. Then only peers that have the group switched on can see it.
TwStatus tw_server_set_group(TwServer server, TwEntityId entity, uint32_t group);

/// Sets a flag: whether a group is on for a peer. All are off at first, and stay as they are when it changes maps.
TwStatus tw_server_switch_group(TwServer server, TwPeerId peer, uint32_t group, uint32_t is_on);

/// Shows an entity to one peer in its map, or hides it, or ends that. `sight` is a `TwOverride`.
TwStatus tw_server_set_override(TwServer server, TwPeerId peer, TwEntityId entity, uint32_t sight);

/// Centres a peer's view on an entity or on a point. With 0 and null, it is on the peer's player.
TwStatus tw_server_set_view_centre(TwServer server, TwPeerId peer, TwEntityId entity, const struct TwVec3 *point);

/// Sets how far a peer sees entities of one kind or, with `TW_NO_ID`, of all that have no radius of their own. A radius
/// of 0 takes the setting back.
TwStatus tw_server_set_view_radius(TwServer server, TwPeerId peer, TwKindId kind, float radius);

/// Gives a flag: whether an entity is in view now.
TwStatus tw_client_sees(TwClient client, TwEntityId entity, uint32_t *is_seen);

/// Sets a flag: whether one of the map's open groups is on.
TwStatus tw_client_switch_group(TwClient client, uint32_t group, uint32_t is_on);

/// Fills in a perfect network. `size` is `sizeof(TwConditions)`.
TwStatus tw_conditions_default(struct TwConditions *conditions, uint32_t size);

/// Creates a virtual network and clock. The same seed and the same calls give the same run.
TwStatus tw_sim_create(uint64_t seed, TwSim *sim);

/// Destroys the handle. The loops that were made from it keep their network.
TwStatus tw_sim_destroy(TwSim sim);

/// Creates a loop on a virtual host of its own. Its poll moves the shared clock on instead of waiting.
TwStatus tw_sim_create_loop(TwSim sim, TwLoop *net);

/// Adds a home router, with a LAN of its own behind it. `nat` is a value of `TwNat`.
TwStatus tw_sim_add_router(TwSim sim, uint32_t nat, TwRouterId *router);

/// Creates a loop on a virtual host behind a router. From outside, only what answers its own packets reaches it.
TwStatus tw_sim_create_loop_behind(TwSim sim, TwRouterId router, TwLoop *net);

/// Sets how the network treats packets from now on. Null gives a perfect one.
TwStatus tw_sim_set_conditions(TwSim sim, const struct TwConditions *conditions);

/// Moves the clock on.
TwStatus tw_sim_advance(TwSim sim, uint64_t duration_us);

/// Gives the time on the clock.
TwStatus tw_sim_now(TwSim sim, uint64_t *now_us);

/// Fills in a host with nothing wrong. `size` is `sizeof(TwFaults)`.
TwStatus tw_faults_default(struct TwFaults *faults, uint32_t size);

/// Sets what is wrong with the host of a loop from this sim. Null is nothing.
TwStatus tw_sim_set_faults(TwSim sim, TwLoop net, const struct TwFaults *faults);

/// Gives the UDP sockets of a loop's clients new source ports, unknown to them, as a NAT may.
TwStatus tw_sim_change_ports(TwSim sim, TwLoop net);

/// Moves a loop's host to a new address, as from Wi-Fi to mobile data. The sockets that its clients have go dead.
TwStatus tw_sim_change_address(TwSim sim, TwLoop net);

/// Makes a name stand for IP addresses, which spaces separate. Only `localhost` is known otherwise.
TwStatus tw_sim_set_name(TwSim sim, const char *name, const char *addresses);

/// Fills in the defaults. `size` is `sizeof(TwSmoothing)`.
TwStatus tw_smoothing_default(struct TwSmoothing *smoothing, uint32_t size);

/// Sets how this client shows one entity while that is in view, or with null goes back to its kind's way. Lag
/// compensation still goes by the kind.
TwStatus tw_client_set_smoothing(TwClient client, TwEntityId entity, const struct TwSmoothing *smoothing);

/// Fills in the defaults. `size` is `sizeof(TwSpawn)`.
TwStatus tw_spawn_default(struct TwSpawn *spawn, uint32_t size);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwEntityInfo)`.
TwStatus tw_entity_info_default(struct TwEntityInfo *info, uint32_t size);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwServerStats)`.
TwStatus tw_server_stats_default(struct TwServerStats *stats, uint32_t size);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwClientStats)`.
TwStatus tw_client_stats_default(struct TwClientStats *stats, uint32_t size);

/// Readies the struct for a call to fill in. `size` is `sizeof(TwLinkStats)`.
TwStatus tw_link_stats_default(struct TwLinkStats *stats, uint32_t size);

/// Creates a schedule of `tick_rate` ticks a second. Every `now_us` comes from one loop's `tw_loop_now`.
TwStatus tw_ticker_create(uint32_t tick_rate, uint64_t now_us, TwTicker *ticker);

/// Destroys a ticker.
TwStatus tw_ticker_destroy(TwTicker ticker);

/// Gives the time until the next tick, which is the timeout to poll with.
TwStatus tw_ticker_until_next(TwTicker ticker, uint64_t now_us, uint64_t *wait_us);

/// Gives a flag: whether a tick is due. If so it schedules the next, and skips those missed in a long stall.
TwStatus tw_ticker_advance(TwTicker ticker, uint64_t now_us, uint32_t *is_due);

/// Fills in an empty ticket. `size` is `sizeof(TwTicket)`.
TwStatus tw_ticket_default(struct TwTicket *ticket, uint32_t size);

/// Signs a ticket, and gives the bytes for the player's client. Each call gives another ticket, good once.
///
/// `count` is set to its size, which is at most `TW_MAX_TICKET_BYTES`. If that is over `capacity`, it fails with
/// `TW_STATUS_LIMIT_REACHED`.
TwStatus tw_ticket_key_sign(const struct TwTicketKey *key,
                            const struct TwTicket *ticket,
                            uint8_t *bytes,
                            uint32_t capacity,
                            uint32_t *count);

/// Takes the next turn, due or not, or gives null if there is none. It is lent until this is next called on the client.
TwStatus tw_client_next_turn(TwClient client, const struct TwSealedTurn **turn);

/// Gives a variable's value. What that points to is lent until the next call on this loop that lends.
TwStatus tw_server_get_variable(TwServer server, TwEntityId entity, TwVariableId variable, struct TwValue *value);

/// Gives a list's item at an index, or a dictionary's at a key, or no value if there is none. What that points to is
/// lent until the next call on this loop that lends.
TwStatus tw_server_get_item(TwServer server,
                            TwEntityId entity,
                            TwVariableId variable,
                            const struct TwValue *key,
                            struct TwValue *item);

/// Sets a variable. If it is one that the entity's owner writes, that peer's writes on their way are dropped.
TwStatus tw_server_set_variable(TwServer server, TwEntityId entity, TwVariableId variable, const struct TwValue *value);

/// Changes a part of a list or a dictionary, or any variable as a whole. `edit` is a `TwEditType`, and a `key` or a
/// `value` that it has no use for may be null.
TwStatus tw_server_edit_variable(TwServer server,
                                 TwEntityId entity,
                                 TwVariableId variable,
                                 uint32_t edit,
                                 const struct TwValue *key,
                                 const struct TwValue *value);

/// Gives a variable's value. What that points to is lent until the next call on this loop that lends.
TwStatus tw_client_get_variable(TwClient client, TwEntityId entity, TwVariableId variable, struct TwValue *value);

/// Gives a list's item at an index, or a dictionary's at a key, or no value if there is none. What that points to is
/// lent until the next call on this loop that lends.
TwStatus tw_client_get_item(TwClient client,
                            TwEntityId entity,
                            TwVariableId variable,
                            const struct TwValue *key,
                            struct TwValue *item);

/// Sets a variable that the owner writes, on an entity that the client owns.
TwStatus tw_client_set_variable(TwClient client, TwEntityId entity, TwVariableId variable, const struct TwValue *value);

/// Changes a part of a list or a dictionary, or any variable as a whole. `edit` is a `TwEditType`, and a `key` or a
/// `value` that it has no use for may be null.
TwStatus tw_client_edit_variable(TwClient client,
                                 TwEntityId entity,
                                 TwVariableId variable,
                                 uint32_t edit,
                                 const struct TwValue *key,
                                 const struct TwValue *value);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TICKWIRE_H */

#ifndef TICKWIRE_INLINE_H
#define TICKWIRE_INLINE_H

/// A value with this tag and count, whose data is all zeros.
static inline TwValue tw_value_tagged(TwValueTag tag, uint32_t count) {
    TwValue value;
    memset(&value, 0, sizeof value);
    value.tag = tag;
    value.count = count;
    return value;
}

/// A `bool`, which is true unless `flag` is 0.
static inline TwValue tw_value_bool(int flag) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_BOOL, 0);
    value.data.flag = flag != 0;
    return value;
}

/// A whole number, for any type that it fits.
static inline TwValue tw_value_int(int64_t number) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_INT, 0);
    value.data.int64 = number;
    return value;
}

/// A whole number above `INT64_MAX`, or any other from 0 up.
static inline TwValue tw_value_u64(uint64_t number) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_U64, 0);
    value.data.uint64 = number;
    return value;
}

/// A `float`.
static inline TwValue tw_value_float(float number) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_FLOAT, 0);
    value.data.float32 = number;
    return value;
}

/// A `double`.
static inline TwValue tw_value_double(double number) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_DOUBLE, 0);
    value.data.float64 = number;
    return value;
}

/// A `vec2`.
static inline TwValue tw_value_vec2(TwVec2 parts) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_VEC2, 0);
    value.data.vec2 = parts;
    return value;
}

/// A `vec3`.
static inline TwValue tw_value_vec3(TwVec3 parts) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_VEC3, 0);
    value.data.vec3 = parts;
    return value;
}

/// A `vec4`.
static inline TwValue tw_value_vec4(TwVec4 parts) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_VEC4, 0);
    value.data.vec4 = parts;
    return value;
}

/// A `quat`: a rotation.
static inline TwValue tw_value_quat(TwQuat parts) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_QUAT, 0);
    value.data.quat = parts;
    return value;
}

/// A `string` that points to `text`, which is not copied. Null is the empty string.
static inline TwValue tw_value_string(const char *text) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_STRING, text ? (uint32_t)strlen(text) : 0);
    value.data.text = text;
    return value;
}

/// A `bytes` that points to `count` bytes, which are not copied.
static inline TwValue tw_value_bytes(const void *bytes, uint32_t count) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_BYTES, count);
    value.data.bytes = (const uint8_t *)bytes;
    return value;
}

/// A `peer`. 0 is none.
static inline TwValue tw_value_peer(TwPeerId peer) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_PEER, 0);
    value.data.peer = peer;
    return value;
}

/// An `entity`. 0 is none.
static inline TwValue tw_value_entity(TwEntityId entity) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_ENTITY, 0);
    value.data.entity = entity;
    return value;
}

/// A `list` that points to `count` items, which are not copied.
static inline TwValue tw_value_list(const TwValue *items, uint32_t count) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_LIST, count);
    value.data.items = items;
    return value;
}

/// A `dictionary` that points to keys and values in turns, which are not copied. `count` is twice the number of keys.
static inline TwValue tw_value_dictionary(const TwValue *items, uint32_t count) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_DICTIONARY, count);
    value.data.items = items;
    return value;
}

/// A `struct` that points to `count` fields, which are not copied.
static inline TwValue tw_value_struct(const TwValue *items, uint32_t count) {
    TwValue value = tw_value_tagged(TW_VALUE_TAG_STRUCT, count);
    value.data.items = items;
    return value;
}

/// A stream that writes to the `capacity` bytes of `buffer`.
static inline TwBitStream tw_bit_stream_writer(void *buffer, uint32_t capacity) {
    TwBitStream stream = {(uint8_t *)buffer, 0, capacity, 0};
    return stream;
}

/// A stream that reads `count` bytes, which are not copied.
static inline TwBitStream tw_bit_stream_reader(const void *bytes, uint32_t count) {
    TwBitStream stream = {(uint8_t *)(uintptr_t)bytes, 0, count, 1};
    return stream;
}

/// The bytes that a stream has written or read, with the last one counted whole.
static inline uint32_t tw_bit_stream_size(const TwBitStream *stream) {
    return (uint32_t)((stream->position + 7) / 8);
}

/// The seconds since the server's tick 0.
static inline double tw_moment_as_seconds(TwMoment moment, uint32_t tick_rate) {
    return (double)moment / TW_MOMENTS_PER_TICK / tick_rate;
}

/// The moment so many seconds after the server's tick 0. Before that, it is tick 0.
static inline TwMoment tw_moment_from_seconds(double seconds, uint32_t tick_rate) {
    double moment = seconds * tick_rate * TW_MOMENTS_PER_TICK;
    return moment >= 18446744073709551616.0 ? UINT64_MAX : moment > 0 ? (TwMoment)moment : 0;
}

#endif  // TICKWIRE_INLINE_H
