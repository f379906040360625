// Tickwire's C interface. Link with tickwire_native. The manual is docs/c.md.
//
// Results   Every call returns a TwStatus. After a failure, tw_error_get_message says what to do.
// Handles   A stale, foreign or zero handle gets TW_STATUS_INVALID_HANDLE. A loop and its servers and clients serve
//           one thread at a time; a second thread waits.
// Pointers  A pointer is null, which is refused unless stated otherwise, or valid for the whole call for as many
//           elements as its count says. An empty array may be null. What a call writes overlaps no other argument.
//           Text is UTF-8 and ends with a zero byte. Inputs are copied during the call.
// Structs   One that starts with `size` may grow. Pass it to its _default call before any other.
// Lists     A call that lists ids writes as many as fit in `capacity`, and sets `count` to how many there are.
// Units     Metres, and microseconds in every name that ends in _us. A flag is a uint32_t: 0 is no, 1 is yes.

#ifndef TICKWIRE_H
#define TICKWIRE_H

// Written by cbindgen from ffi/src. docs/c.md says how to write it again.

#include <stdint.h>

// A pointer to element `index` of a TwEventBatch, a TwPacketBatch or a TwLogBatch, whose elements are of type `Type`.
#define TW_BATCH_AT(Type, batch, index) \
    ((const Type *)(const void *)((const char *)(batch).first + (uintptr_t)(batch).stride * (index)))

// The version of this interface. It changes only when a program built for the last one would break.
#define TW_ABI_VERSION 1

// The port of an address that names none.
#define TW_DEFAULT_PORT 4585

// The size of the largest reliable message.
#define TW_MAX_MESSAGE_BYTES 16777216

// The size of the largest unreliable message.
#define TW_MAX_UNRELIABLE_BYTES 8192

// The most channels that a server can declare.
#define TW_MAX_CHANNELS 16

// The size of the largest packet that a game is given to carry.
#define TW_MAX_PACKET_BYTES 1200

// The size of the largest payload that a client can show when it asks to join.
#define TW_MAX_PAYLOAD_BYTES 4096

// The size of the longest user id in a ticket.
#define TW_MAX_USER_BYTES 128

// The most bytes of the game's own that a ticket holds.
#define TW_MAX_TICKET_DATA_BYTES 2048

// A size that no signed ticket exceeds.
#define TW_MAX_TICKET_BYTES 2432

// How a call ended.
enum TwStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It succeeded.
    TW_STATUS_OK = 0,
    // A failure that has no code of its own. The message says more.
    TW_STATUS_UNKNOWN = 1,
    // The handle is zero, destroyed, or of another type.
    TW_STATUS_INVALID_HANDLE = 2,
    // A pointer is null or misaligned, text is not UTF-8, or a number is not one of its enum's values.
    TW_STATUS_INVALID_ARGUMENT = 3,
    // A struct's size is not one that this library knows.
    TW_STATUS_INVALID_SIZE = 4,
    // The library hit a bug of its own, and has poisoned the handle that was in use.
    TW_STATUS_PANICKED = 5,
    // An earlier call on this handle, or on its loop, panicked. It can only be destroyed.
    TW_STATUS_POISONED = 6,
    // A setting is out of range.
    TW_STATUS_INVALID_CONFIG = 7,
    // The address cannot be parsed.
    TW_STATUS_INVALID_ADDRESS = 8,
    // Something else listens at the address.
    TW_STATUS_ADDRESS_IN_USE = 9,
    // The operating system refused.
    TW_STATUS_IO = 10,
    // No such peer is connected.
    TW_STATUS_UNKNOWN_PEER = 11,
    // There is no such map.
    TW_STATUS_UNKNOWN_MAP = 12,
    // There is no such entity, or it is out of view.
    TW_STATUS_UNKNOWN_ENTITY = 13,
    // There is no such channel.
    TW_STATUS_UNKNOWN_CHANNEL = 14,
    // The message is larger than its channel allows.
    TW_STATUS_MESSAGE_TOO_LARGE = 15,
    // The send queue is full, and the message was not taken. Try again after a later poll.
    TW_STATUS_QUEUE_FULL = 16,
    // The client is not connected.
    TW_STATUS_NOT_CONNECTED = 17,
    // The client does not own the entity.
    TW_STATUS_NOT_OWNER = 18,
    // The pose is not finite, or lies outside the map.
    TW_STATUS_INVALID_POSE = 19,
    // The call makes no sense in the present state.
    TW_STATUS_INVALID_OPERATION = 20,
    // A stated limit would be passed.
    TW_STATUS_LIMIT_REACHED = 21,
    // A key, or a file of keys or spent tickets, cannot be used.
    TW_STATUS_INVALID_KEY = 22,
    // A file cannot be read or written.
    TW_STATUS_FILE = 23,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwStatus TwStatus;
#else
typedef int32_t TwStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a client is in its life.
enum TwClientState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It was refused, or its connection has ended.
    TW_CLIENT_STATE_DISCONNECTED = 0,
    // It is trying to join.
    TW_CLIENT_STATE_CONNECTING = 1,
    // It has joined.
    TW_CLIENT_STATE_CONNECTED = 2,
    // It is delivering what it had queued, and will then leave.
    TW_CLIENT_STATE_DISCONNECTING = 3,
    // The server has gone silent, and it is looking for a way back. It can still queue messages.
    TW_CLIENT_STATE_RESUMING = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwClientState TwClientState;
#else
typedef uint32_t TwClientState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What carries a connection.
enum TwTransport
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The client chooses. A link's statistics never hold this.
    TW_TRANSPORT_AUTO = 0,
    // UDP.
    TW_TRANSPORT_UDP = 1,
    // TCP.
    TW_TRANSPORT_TCP = 2,
    // A transport of the game's own. A client's settings never hold this.
    TW_TRANSPORT_CUSTOM = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwTransport TwTransport;
#else
typedef uint32_t TwTransport;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How much a log line matters.
enum TwLogLevel
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // As a setting, keeps no lines. No line has this level.
    TW_LOG_LEVEL_OFF = 0,
    // Something failed.
    TW_LOG_LEVEL_ERROR = 1,
    // Something may need attention.
    TW_LOG_LEVEL_WARN = 2,
    // An ordinary milestone.
    TW_LOG_LEVEL_INFO = 3,
    // Detail for finding a fault.
    TW_LOG_LEVEL_DEBUG = 4,
    // Everything.
    TW_LOG_LEVEL_TRACE = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwLogLevel TwLogLevel;
#else
typedef uint32_t TwLogLevel;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened. Types that start with Peer come from a server, and the others from a client.
enum TwEventType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // An event that this interface has no form for. Skip it, like any type that is newer than your program.
    TW_EVENT_TYPE_UNKNOWN = 0,
    // A peer has joined. Sets: peer.
    TW_EVENT_TYPE_PEER_CONNECTED = 1,
    // A newcomer did not get in. Sets: address, reason, text, and peer if it was held for approval.
    TW_EVENT_TYPE_PEER_REFUSED = 2,
    // A peer has gone. Sets: peer, reason, text.
    TW_EVENT_TYPE_PEER_DISCONNECTED = 3,
    // A peer sent a message. Sets: peer, channel, data.
    TW_EVENT_TYPE_PEER_MESSAGE = 4,
    // A peer moved an entity that it owns. Sets: peer, entity, pose.
    TW_EVENT_TYPE_PEER_MOVED = 5,
    // A peer's move was not allowed. Sets: peer, entity.
    TW_EVENT_TYPE_PEER_MOVE_REFUSED = 6,
    // A newcomer is held for the game to accept or refuse. Sets: peer, and data, which is its payload.
    TW_EVENT_TYPE_PEER_REQUESTED = 7,
    // A peer has gone silent, and keeps its id, its entities and its queues while it may resume. Sets: peer.
    TW_EVENT_TYPE_PEER_SUSPENDED = 8,
    // A suspended peer is back, and has lost no reliable message. Sets: peer.
    TW_EVENT_TYPE_PEER_RESUMED = 9,
    // The client has joined. Sets: peer, which is its own id.
    TW_EVENT_TYPE_CONNECTED = 256,
    // The client could not join. Sets: reason, text.
    TW_EVENT_TYPE_REFUSED = 257,
    // The connection has ended. Sets: reason, text.
    TW_EVENT_TYPE_DISCONNECTED = 258,
    // The server sent a message. Sets: channel, data.
    TW_EVENT_TYPE_MESSAGE = 259,
    // The client is now in a map. Sets: map, and entity, which is its avatar.
    TW_EVENT_TYPE_MAP_ENTERED = 260,
    // The client has left its map. Sets: map.
    TW_EVENT_TYPE_MAP_LEFT = 261,
    // An entity came into view. Sets: entity, pose, tick, and peer, which is its owner or 0.
    TW_EVENT_TYPE_ENTERED = 262,
    // An entity in view moved. Sets: entity, pose, tick.
    TW_EVENT_TYPE_MOVED = 263,
    // An entity went out of view. Sets: entity.
    TW_EVENT_TYPE_LEFT = 264,
    // The server has gone silent. The client keeps its view and its queues, and tries to resume.
    TW_EVENT_TYPE_SUSPENDED = 265,
    // The connection is back, and has lost no reliable message.
    TW_EVENT_TYPE_RESUMED = 266,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwEventType TwEventType;
#else
typedef uint32_t TwEventType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a connection was refused or ended.
enum TwReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The event has no reason.
    TW_REASON_NONE = 0,
    // The client chose to go.
    TW_REASON_LEFT = 1,
    // The server removed the peer.
    TW_REASON_KICKED = 2,
    // The server has closed.
    TW_REASON_SERVER_CLOSED = 3,
    // The other side was silent for too long.
    TW_REASON_TIMED_OUT = 4,
    // The server has no room for another peer.
    TW_REASON_SERVER_FULL = 5,
    // The two sides run different protocols or games.
    TW_REASON_VERSION_MISMATCH = 6,
    // No server answered.
    TW_REASON_UNREACHABLE = 7,
    // The host name has no address.
    TW_REASON_NAME_NOT_FOUND = 8,
    // The peer fell too far behind what it was sent.
    TW_REASON_TOO_SLOW = 9,
    // The other side broke the protocol.
    TW_REASON_PROTOCOL_ERROR = 10,
    // The password is wrong.
    TW_REASON_WRONG_PASSWORD = 11,
    // The client is banned from this server.
    TW_REASON_BANNED = 12,
    // The game on the server declined the client.
    TW_REASON_REFUSED = 13,
    // The ticket is missing, not valid here, expired or used.
    TW_REASON_BAD_TICKET = 14,
    // The server does not have the key that the client expects.
    TW_REASON_KEY_MISMATCH = 15,
    // The server is not taking newcomers at present.
    TW_REASON_NOT_ACCEPTING = 16,
    // Too many attempts to connect are under way.
    TW_REASON_BUSY = 17,
    // The client sent more messages than the server allows.
    TW_REASON_TOO_FAST = 18,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwReason TwReason;
#else
typedef uint32_t TwReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a channel promises about its messages.
enum TwDelivery
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Each arrives once, in order.
    TW_DELIVERY_RELIABLE_ORDERED = 0,
    // Each arrives once, and a lost one does not hold up later ones.
    TW_DELIVERY_RELIABLE_UNORDERED = 1,
    // Each arrives at most once, in any order.
    TW_DELIVERY_UNRELIABLE = 2,
    // Each arrives at most once, and never after a later one.
    TW_DELIVERY_UNRELIABLE_SEQUENCED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwDelivery TwDelivery;
#else
typedef uint32_t TwDelivery;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The plane that a map's grid covers.
enum TwGridPlane
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The ground of a 3D game in which y is up.
    TW_GRID_PLANE_XZ = 0,
    // The screen of a 2D game, or the ground where z is up.
    TW_GRID_PLANE_XY = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwGridPlane TwGridPlane;
#else
typedef uint32_t TwGridPlane;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A handle to a server in a loop.
typedef uint64_t TwServer;

// The half of a key that can be published.
typedef struct TwPublicKey {
    // Its bytes.
    uint8_t bytes[32];
} TwPublicKey;

// A server's id for one of its peers. 0 is none.
typedef uint64_t TwPeerId;

// What a backend says in a ticket. The player who holds the ticket can read all of it.
typedef struct TwTicket {
    // The size of this struct.
    uint32_t size;
    // How many bytes of `data` are in use.
    uint32_t data_size;
    // When it stops being good, in seconds since 1970, by the server's clock.
    uint64_t expires;
    // The key of the one server that takes it.
    struct TwPublicKey server;
    // Who the player is, in 1 to 128 bytes, and then a zero byte. The rest is room that would be padding.
    char user[136];
    // Bytes for the game's server.
    uint8_t data[2048];
} TwTicket;

// A handle to a client in a loop.
typedef uint64_t TwClient;

// The number of a server's tick.
typedef uint64_t TwTick;

// A client's totals since it started.
typedef struct TwClientStats {
    // The size of this struct.
    uint32_t size;
    // Fills what would be padding. Leave it 0.
    uint32_t reserved;
    // Packets thrown away as garbage.
    uint64_t packets_dropped;
    // Poses decoded from packets.
    uint64_t pose_updates;
} TwClientStats;

// An IP address and a port.
typedef struct TwAddress {
    // The port alone.
    uint32_t port;
    // Both, as `192.0.2.1:4585` or `[2001:db8::1]:4585`, and then a zero byte.
    char text[64];
} TwAddress;

// The game's own name for a client that it carries packets for, such as a Steam id.
typedef uint64_t TwRemoteId;

// The state and totals of one connection.
typedef struct TwLinkStats {
    // The size of this struct.
    uint32_t size;
    // What carries it.
    TwTransport transport;
    // The other side.
    struct TwAddress address;
    // The share of recent packets that were lost, from 0 to 1.
    float loss;
    // The smoothed round trip.
    uint64_t round_trip_us;
    // How much the round trip varies.
    uint64_t jitter_us;
    // Packets sent.
    uint64_t packets_sent;
    // Packets received.
    uint64_t packets_received;
    // Bytes sent, as whole packets.
    uint64_t bytes_sent;
    // Bytes received, as whole packets.
    uint64_t bytes_received;
    // Unreliable messages that were dropped instead of sent.
    uint64_t unreliable_dropped;
    // Bytes that wait to be sent or acknowledged.
    uint64_t queued_bytes;
    // Over the game's own transport, the game's name for the other side. Otherwise 0.
    TwRemoteId remote_id;
} TwLinkStats;

// The number of a channel, which decides how a message is delivered.
typedef uint8_t TwChannel;

// A server's id for one of its maps. 0 is none.
typedef uint64_t TwMapId;

// A point or a direction.
typedef struct TwVec3 {
    // The x component.
    float x;
    // The y component.
    float y;
    // The z component.
    float z;
} TwVec3;

// The settings of a map.
typedef struct TwMapConfig {
    // The size of this struct.
    uint32_t size;
    // How far a peer sees from its avatar.
    float view_radius;
    // The step to which positions are kept, in metres.
    float position_precision;
    // The step to which rotations are kept, in degrees.
    float rotation_precision;
    // A value of `TwGridPlane`.
    uint32_t plane;
    // A flag: whether a pose outside the bounds is refused.
    uint32_t has_bounds;
    // The lowest corner of the bounds.
    struct TwVec3 bounds_min;
    // The highest corner of the bounds.
    struct TwVec3 bounds_max;
} TwMapConfig;

// A server's id for one of its entities. 0 is none.
typedef uint64_t TwEntityId;

// A rotation, as a unit quaternion. No rotation is 0, 0, 0, 1.
typedef struct TwQuat {
    // The x component.
    float x;
    // The y component.
    float y;
    // The z component.
    float z;
    // The real part.
    float w;
} TwQuat;

// Where an entity is and how it moves. This struct never grows.
typedef struct TwPose {
    // In metres.
    struct TwVec3 position;
    // Which way it faces.
    struct TwQuat rotation;
    // In metres a second.
    struct TwVec3 velocity;
} TwPose;

// The settings of a loop.
typedef struct TwLoopConfig {
    // The size of this struct.
    uint32_t size;
    // A flag: whether to batch socket calls where the system can. 0 takes the portable path.
    uint32_t batching;
} TwLoopConfig;

// The secret that a server proves itself with. Clients pin its public half.
typedef struct TwServerKey {
    // Any 32 random bytes.
    uint8_t secret[32];
} TwServerKey;

// The settings of a server.
typedef struct TwServerConfig {
    // The size of this struct.
    uint32_t size;
    // The most peers at one time, from 1 to 60,000.
    uint32_t max_peers;
    // The game's name and version, in at most 64 bytes. A client with another is refused. Null is the empty name.
    const char *game;
    // How long the other side may be silent before the connection is suspended, or 0 for no limit.
    uint64_t timeout_us;
    // How much longer a suspended connection can resume. With 0, a silence ends it.
    uint64_t resume_us;
    // The most bytes that may wait to be sent on one connection.
    uint64_t queue_bytes;
    // How many times a second the caller will flush, from 1 to 1,000.
    uint32_t tick_rate;
    // A peer that sends more packets, messages and moves than this in a second is disconnected as too fast.
    uint32_t max_messages_per_second;
    // How long each newcomer is held for the game to accept or refuse, or 0 to let it in at once.
    uint64_t approval_us;
    // The key that the server proves itself with. With null, it makes a new one each time it starts.
    const struct TwServerKey *key;
    // What a client has to know to get in. Null or empty text is no password.
    const char *password;
    // The public key of the backend that signs tickets, or null. With one, every client needs a ticket.
    const struct TwPublicKey *ticket_issuer;
    // The file in which used tickets outlast a restart, or null. With both `ticket_issuer` and `key` it is needed.
    const char *ticket_journal;
    // The most bytes a second that one peer is sent, from 1,000 up, or 0 for no limit.
    uint32_t bytes_per_second;
    // How many of `channels` are in use, from 2 to 16.
    uint32_t channel_count;
    // A value of `TwDelivery` for each channel. Add yours after the first two, which are fixed.
    uint32_t channels[16];
} TwServerConfig;

// The settings of a client.
typedef struct TwClientConfig {
    // The size of this struct.
    uint32_t size;
    // A value of `TwTransport`.
    uint32_t transport;
    // The game's name and version, which must be the server's. Null is the empty name.
    const char *game;
    // How long the other side may be silent before the connection is suspended, or 0 for no limit.
    uint64_t timeout_us;
    // How much longer a suspended connection can resume. With 0, a silence ends it.
    uint64_t resume_us;
    // The most bytes that may wait to be sent on one connection.
    uint64_t queue_bytes;
    // How long to try to join, not counting a wait for the game's approval.
    uint64_t connect_timeout_us;
    // The server's password, which the server has to prove that it knows too. Null or empty text is none.
    const char *password;
    // The key that the server has to prove, or null. Without a key, a password or a ticket, any server is believed.
    const struct TwPublicKey *server_key;
    // A signed ticket from the game's backend. It is shown only to the server whose key it names.
    const uint8_t *ticket;
    // Up to 4,096 bytes for the game on the server, such as a player's name.
    const uint8_t *payload;
    // How many bytes `ticket` has, or 0 for no ticket.
    uint32_t ticket_size;
    // How many bytes `payload` has.
    uint32_t payload_size;
    // The most bytes a second that the client sends, from 1,000 up, or 0 for no limit.
    uint32_t bytes_per_second;
    // Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwClientConfig;

// A handle to a loop, which runs servers and clients.
typedef uint64_t TwLoop;

// A packet for the game to carry. It may be lost, doubled or reordered on its way.
typedef struct TwPacket {
    // The server that sends it, or 0.
    TwServer server;
    // The client that sends it to its server, or 0.
    TwClient client;
    // The client that a server's packet is for.
    TwRemoteId remote;
    // Its bytes.
    const uint8_t *data;
    // How many bytes it has: at most `TW_MAX_PACKET_BYTES`.
    uint32_t data_size;
    // Fills what would be padding.
    uint32_t reserved;
} TwPacket;

// The packets of one pull. Packets may grow, so step through them by `stride`, as `TW_BATCH_AT` does.
typedef struct TwPacketBatch {
    // The first packet.
    const struct TwPacket *first;
    // How many there are.
    uint32_t count;
    // The bytes from one to the next.
    uint32_t stride;
} TwPacketBatch;

// A public key as text.
typedef struct TwKeyText {
    // 64 hexadecimal digits, and then a zero byte.
    char text[65];
} TwKeyText;

// The secret that a backend signs tickets with. Servers get only its public half.
typedef struct TwTicketKey {
    // Any 32 random bytes.
    uint8_t secret[32];
} TwTicketKey;

// One line of the log.
typedef struct TwLogLine {
    // The line, with control characters escaped and no newline.
    const char *text;
    // How many bytes it has before its zero byte.
    uint32_t text_size;
    // How much it matters.
    TwLogLevel level;
} TwLogLine;

// The lines of one poll. Lines may grow, so step through them by `stride`, as `TW_BATCH_AT` does.
typedef struct TwLogBatch {
    // The first line.
    const struct TwLogLine *first;
    // How many there are.
    uint32_t count;
    // The bytes from one to the next.
    uint32_t stride;
} TwLogBatch;

// Something that happened to a server or a client. Each `TwEventType` names the fields that it sets.
typedef struct TwEvent {
    // What happened.
    TwEventType event_type;
    // Why a connection was refused or ended.
    TwReason reason;
    // The server that it happened to, or 0.
    TwServer server;
    // The client that it happened to, or 0.
    TwClient client;
    // The peer concerned, or 0.
    TwPeerId peer;
    // The map concerned, or 0.
    TwMapId map;
    // The entity concerned, or 0.
    TwEntityId entity;
    // The server tick whose state the pose is.
    TwTick tick;
    // The entity's pose.
    struct TwPose pose;
    // Detail about the reason, which may have come from the other side. Never null.
    const char *text;
    // Where a refused newcomer came from. Never null.
    const char *address;
    // The bytes of a message, or of a newcomer's payload.
    const uint8_t *data;
    // How many bytes `data` has.
    uint32_t data_size;
    // The channel of a message.
    TwChannel channel;
    // Fills what would be padding.
    uint8_t reserved[3];
} TwEvent;

// The events of one poll. Events may grow, so step through them by `stride`, as `TW_BATCH_AT` does.
typedef struct TwEventBatch {
    // The first event.
    const struct TwEvent *first;
    // How many there are.
    uint32_t count;
    // The bytes from one to the next.
    uint32_t stride;
} TwEventBatch;

// How a network treats packets, each way.
typedef struct TwConditions {
    // The size of this struct.
    uint32_t size;
    // The share that is lost, from 0 to 1.
    float loss;
    // The share that arrives twice, from 0 to 1.
    float duplicates;
    // The share that is held back behind later packets, from 0 to 1.
    float reordering;
    // How long a packet takes.
    uint64_t delay_us;
    // How much the delay varies, to either side.
    uint64_t jitter_us;
    // With a rate, a datagram that would wait longer than this for its turn is dropped.
    uint64_t buffer_us;
    // The rate at which one host's packets get through, from 1,000 up, or 0 for no limit.
    uint32_t bytes_per_second;
    // Fills what would be padding. Leave it 0.
    uint32_t reserved;
} TwConditions;

// How far a reliable message that spans packets has come. Both are 0 while no such message is on its way.
typedef struct TwProgress {
    // The bytes that have arrived without a gap.
    uint32_t done;
    // The message's size.
    uint32_t total;
} TwProgress;

// A server's totals since it started.
typedef struct TwServerStats {
    // The size of this struct.
    uint32_t size;
    // Fills what would be padding. Leave it 0.
    uint32_t reserved;
    // Packets sent.
    uint64_t packets_sent;
    // Packets received.
    uint64_t packets_received;
    // Bytes sent, as whole packets.
    uint64_t bytes_sent;
    // Bytes received, as whole packets.
    uint64_t bytes_received;
    // Packets thrown away as garbage.
    uint64_t packets_dropped;
    // Poses written into packets.
    uint64_t pose_updates;
} TwServerStats;

// A handle to a virtual network and clock.
typedef uint64_t TwSim;

// What is wrong with one virtual host's network.
typedef struct TwFaults {
    // The size of this struct.
    uint32_t size;
    // A flag: UDP from the host is dropped.
    uint32_t udp_out_blocked;
    // A flag: UDP to the host is dropped.
    uint32_t udp_in_blocked;
    // A flag: TCP is dropped both ways. A stream that is used meanwhile stays silent for good.
    uint32_t tcp_blocked;
    // Larger datagrams are dropped both ways, as in a tunnel. 0 is no limit.
    uint32_t max_datagram;
    // Fills what would be padding. Leave it 0.
    uint32_t reserved;
    // How many seconds the host's date is ahead.
    int64_t date_offset;
} TwFaults;

// A handle to a schedule of ticks.
typedef uint64_t TwTicker;

// The channel whose messages arrive once and in order.
#define TW_CHANNEL_RELIABLE 0

// The channel whose messages may be lost.
#define TW_CHANNEL_UNRELIABLE 1

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Gives the key that clients can pin, and that tickets for this server name.
TwStatus tw_server_get_public_key(TwServer server, struct TwPublicKey *key);

// Lets in a newcomer that is held for approval.
//
// If the server has filled up meanwhile, it fails with `TW_STATUS_LIMIT_REACHED`, and the newcomer is still held.
TwStatus tw_server_accept(TwServer server, TwPeerId peer);

// Turns away a newcomer that is held for approval, with text for its player, which may be null.
TwStatus tw_server_refuse(TwServer server, TwPeerId peer, const char *text);

// Gives the ticket of a peer, or of a newcomer that is held. If it has none, the user is empty text.
TwStatus tw_server_get_peer_ticket(TwServer server, TwPeerId peer, struct TwTicket *ticket);

// Gives the payload of a peer, or of a newcomer that is held: as many bytes as fit, and how many there are.
TwStatus tw_server_get_peer_payload(TwServer server,
                                    TwPeerId peer,
                                    uint8_t *payload,
                                    uint32_t capacity,
                                    uint32_t *count);

// Disconnects everyone at an address with `text`, which may be null, and refuses it until the server stops.
//
// `address` is `IP`, or `IP:PORT` whose port is ignored. An IPv6 address stands for its /64.
TwStatus tw_server_ban_address(TwServer server, const char *address, const char *text);

// Lifts the ban on an address, and gives a flag: whether there was one.
TwStatus tw_server_unban_address(TwServer server, const char *address, uint32_t *was_banned);

// Disconnects everyone whose ticket names `user` with `text`, which may be null, and refuses such tickets.
TwStatus tw_server_ban_user(TwServer server, const char *user, const char *text);

// Lifts the ban on a user, and gives a flag: whether there was one.
TwStatus tw_server_unban_user(TwServer server, const char *user, uint32_t *was_banned);

// Sets a flag: whether to take newcomers. Suspended peers can resume either way.
TwStatus tw_server_set_accepting(TwServer server, uint32_t accepting);

// Gives a flag: whether the server takes newcomers.
TwStatus tw_server_is_accepting(TwServer server, uint32_t *is_accepting);

// Changes the peer limit. A limit below the present number puts nobody out.
TwStatus tw_server_set_max_peers(TwServer server, uint32_t max_peers);

// Frees a client at once, with a goodbye to its server that may be lost. A client that has ended needs this too.
TwStatus tw_client_destroy(TwClient client);

// Delivers what is queued and then leaves. Keep polling until the event that says so.
TwStatus tw_client_disconnect(TwClient client);

// Sends the tick of this client alone.
TwStatus tw_client_flush(TwClient client);

// Gives where the client is in its life.
TwStatus tw_client_get_state(TwClient client, TwClientState *state);

// Gives the server's id for this client, or 0 if it has none.
TwStatus tw_client_get_peer(TwClient client, TwPeerId *peer);

// Gives the newest server tick seen in a state update.
TwStatus tw_client_get_tick(TwClient client, TwTick *tick);

// Gives the server's ticks a second, or 0 if that is not known.
TwStatus tw_client_get_tick_rate(TwClient client, uint32_t *tick_rate);

// Gives the client's totals.
TwStatus tw_client_get_stats(TwClient client, struct TwClientStats *stats);

// Gives the state and totals of the connection. With none, it fails with `TW_STATUS_NOT_CONNECTED`.
TwStatus tw_client_get_link_stats(TwClient client, struct TwLinkStats *stats);

// Queues a message for the server. A reliable one is either refused here or delivered.
TwStatus tw_client_send(TwClient client, TwChannel channel, const uint8_t *data, uint32_t size);

// Gives the key that the server has proven, for a game to save and pin the next time.
//
// Until the server has proven one, it fails with `TW_STATUS_NOT_CONNECTED`.
TwStatus tw_client_get_server_key(TwClient client, struct TwPublicKey *key);

// Gives the map that the client is in, or 0.
TwStatus tw_client_get_map(TwClient client, TwMapId *map);

// Gives the settings of the client's map. In none, it fails with `TW_STATUS_INVALID_OPERATION`.
TwStatus tw_client_get_map_config(TwClient client, struct TwMapConfig *config);

// Gives the client's avatar, or 0 if it is in no map.
TwStatus tw_client_get_avatar(TwClient client, TwEntityId *avatar);

// Lists the entities in view.
TwStatus tw_client_list_entities(TwClient client, TwEntityId *entities, uint32_t capacity, uint32_t *count);

// Sets the poses of `count` entities that the client owns. If some are refused, the rest are still set and the first
// failure is reported.
TwStatus tw_client_set_poses(TwClient client, const TwEntityId *entities, const struct TwPose *poses, uint32_t count);

// Gives the newest poses of `count` entities. An unknown one gets a pose at the origin, the rest are still read, and
// the first failure is reported.
TwStatus tw_client_get_poses(TwClient client, const TwEntityId *entities, struct TwPose *poses, uint32_t count);

// Gives the peer that owns an entity in view, or 0 if the server does.
TwStatus tw_client_get_owner(TwClient client, TwEntityId entity, TwPeerId *owner);

// Fills in the default settings. `size` is `sizeof(TwLoopConfig)`.
TwStatus tw_loop_config_default(struct TwLoopConfig *config, uint32_t size);

// Fills in the default settings. `size` is `sizeof(TwServerConfig)`.
TwStatus tw_server_config_default(struct TwServerConfig *config, uint32_t size);

// Fills in the default settings. `size` is `sizeof(TwClientConfig)`.
TwStatus tw_client_config_default(struct TwClientConfig *config, uint32_t size);

// Fills in the default settings. `size` is `sizeof(TwMapConfig)`.
TwStatus tw_map_config_default(struct TwMapConfig *config, uint32_t size);

// Starts a server with no sockets, whose packets the game carries. A server with sockets takes such packets too.
TwStatus tw_loop_listen_custom(TwLoop net, const struct TwServerConfig *config, TwServer *server);

// Starts a client with no socket, whose packets the game carries. Its config's `transport` does not apply.
TwStatus tw_loop_connect_custom(TwLoop net, const struct TwClientConfig *config, TwClient *client);

// Gives the packets that wait to be carried. Call it after each poll and each flush.
//
// The packets and their bytes are lent until the loop is next pulled or is destroyed.
TwStatus tw_loop_pull(TwLoop net, struct TwPacketBatch *batch);

// Hands a server a packet from the client that the game calls `remote`. The next poll reads it.
TwStatus tw_server_push(TwServer server, TwRemoteId remote, const uint8_t *data, uint32_t size);

// Hands a client a packet from its server. The next poll reads it.
TwStatus tw_client_push(TwClient client, const uint8_t *data, uint32_t size);

// Reads a public key from 64 hexadecimal digits.
TwStatus tw_public_key_parse(const char *text, struct TwPublicKey *key);

// Writes a public key as text.
TwStatus tw_public_key_format(const struct TwPublicKey *key, struct TwKeyText *text);

// Makes a new key, from the operating system's generator.
TwStatus tw_server_key_generate(struct TwServerKey *key);

// Reads a file that `tw_server_key_save` wrote.
TwStatus tw_server_key_load(const char *path, struct TwServerKey *key);

// Reads the key at `path`, or makes one and saves it there if there is no such file.
TwStatus tw_server_key_load_or_create(const char *path, struct TwServerKey *key);

// Writes the key to a new file, which on Unix only its owner can read. An existing file is an error.
TwStatus tw_server_key_save(const struct TwServerKey *key, const char *path);

// Gives the half that clients pin and that tickets name.
TwStatus tw_server_key_get_public(const struct TwServerKey *key, struct TwPublicKey *public_key);

// Makes a new key, from the operating system's generator.
TwStatus tw_ticket_key_generate(struct TwTicketKey *key);

// Reads a file that `tw_ticket_key_save` wrote.
TwStatus tw_ticket_key_load(const char *path, struct TwTicketKey *key);

// Reads the key at `path`, or makes one and saves it there if there is no such file.
TwStatus tw_ticket_key_load_or_create(const char *path, struct TwTicketKey *key);

// Writes the key to a new file, which on Unix only its owner can read. An existing file is an error.
TwStatus tw_ticket_key_save(const struct TwTicketKey *key, const char *path);

// Gives the half that servers check tickets with.
TwStatus tw_ticket_key_get_public(const struct TwTicketKey *key, struct TwPublicKey *public_key);

// Gives the library's `TW_ABI_VERSION`. Call this first, and go no further if it is not the header's.
TwStatus tw_abi_version(uint32_t *version);

// Gives the name of the wire protocol, which both sides of a connection must share. The text is never freed.
TwStatus tw_library_get_protocol(const char **name);

// Destroys every loop, server, client, sim and ticker, and frees their ports. Their handles stay stale for good.
//
// It may be called at any time, from any thread, and any number of times. The library can be used again afterwards.
TwStatus tw_library_close(void);

// Gives the text of this thread's last failure, or empty text if it has had none. It is lent until the next one.
TwStatus tw_error_get_message(const char **message);

// Gives the name of a `TwReason`, such as `server_full`. The text is never freed.
TwStatus tw_reason_get_name(uint32_t reason, const char **name);

// Gives a sentence that explains a `TwReason`. The text is never freed.
TwStatus tw_reason_get_description(uint32_t reason, const char **description);

// Keeps the lines of this `TwLogLevel` and those that matter more. It starts at `TW_LOG_LEVEL_WARN`.
TwStatus tw_log_set_level(uint32_t level);

// Takes the lines logged since the last call. They are lent until this thread calls it again, or exits.
//
// At most 1,024 lines are kept between calls. If there were more, a last line says how many.
TwStatus tw_log_poll(struct TwLogBatch *batch);

// Creates a loop on the real network. A null `config` gives the defaults.
TwStatus tw_loop_create(const struct TwLoopConfig *config, TwLoop *net);

// Destroys a loop with all of its servers and clients. A poll that is waiting on another thread returns first.
TwStatus tw_loop_destroy(TwLoop net);

// Starts a server on UDP and TCP at one port. A null `config` gives the defaults.
//
// `address` is `IP:PORT`, `IP`, or `:PORT` or empty text for every address. Port 0 takes any free port.
TwStatus tw_loop_listen(TwLoop net, const char *address, const struct TwServerConfig *config, TwServer *server);

// Starts a client that joins `HOST` or `HOST:PORT`. An event tells how that went. A null `config` gives the defaults.
TwStatus tw_loop_connect(TwLoop net, const char *address, const struct TwClientConfig *config, TwClient *client);

// Reads the network, sends what timers owe, and gives the events.
//
// It returns as soon as there are some, when its work budget is spent, on a signal, or after `timeout_us`. The events
// and all that they point to are lent until the loop is next polled or is destroyed.
TwStatus tw_loop_poll(TwLoop net, uint64_t timeout_us, struct TwEventBatch *batch);

// Gives a flag: whether the last poll left input unread, so that it pays to poll again at once.
TwStatus tw_loop_has_backlog(TwLoop net, uint32_t *has_backlog);

// Sends the tick of every server and client in the loop.
TwStatus tw_loop_flush(TwLoop net);

// Gives the time on the loop's clock.
TwStatus tw_loop_get_time(TwLoop net, uint64_t *now_us);

// Gives the date on the loop's host, in seconds since 1970. Only tickets use it.
TwStatus tw_loop_get_date(TwLoop net, uint64_t *date);

// Does this to all of the loop's packets, once on their way out and once on their way in. Null switches it off.
TwStatus tw_loop_set_conditions(TwLoop net, const struct TwConditions *conditions);

// Gives how far the oldest undelivered message to a peer on a channel has come.
TwStatus tw_server_get_send_progress(TwServer server, TwPeerId peer, TwChannel channel, struct TwProgress *progress);

// Gives how far the message that a peer is sending on a channel has come.
TwStatus tw_server_get_receive_progress(TwServer server, TwPeerId peer, TwChannel channel, struct TwProgress *progress);

// Gives how far the oldest undelivered message to the server on a channel has come.
TwStatus tw_client_get_send_progress(TwClient client, TwChannel channel, struct TwProgress *progress);

// Gives how far the message that the server is sending on a channel has come.
TwStatus tw_client_get_receive_progress(TwClient client, TwChannel channel, struct TwProgress *progress);

// Frees a server and its port at once, with a goodbye to its peers that may be lost. `tw_server_close` is gentler.
TwStatus tw_server_destroy(TwServer server);

// Takes no more newcomers, delivers what is queued, and disconnects every peer. Keep polling until it is closed.
TwStatus tw_server_close(TwServer server);

// Gives a flag: whether `tw_server_close` has finished.
TwStatus tw_server_is_closed(TwServer server, uint32_t *is_closed);

// Sends the tick of this server alone.
TwStatus tw_server_flush(TwServer server);

// Gives the address at which the server listens, with the real port where 0 was asked for.
TwStatus tw_server_get_address(TwServer server, struct TwAddress *address);

// Gives the server's settings, with null for its key and its password. What they point to is lent until
// the server is destroyed.
TwStatus tw_server_get_config(TwServer server, struct TwServerConfig *config);

// Gives the last tick that was flushed.
TwStatus tw_server_get_tick(TwServer server, TwTick *tick);

// Gives the server's totals.
TwStatus tw_server_get_stats(TwServer server, struct TwServerStats *stats);

// Gives the number of peers, suspended ones included.
TwStatus tw_server_get_peer_count(TwServer server, uint32_t *count);

// Lists the peers, suspended ones included.
TwStatus tw_server_list_peers(TwServer server, TwPeerId *peers, uint32_t capacity, uint32_t *count);

// Gives the state and totals of one peer's connection.
TwStatus tw_server_get_peer_stats(TwServer server, TwPeerId peer, struct TwLinkStats *stats);

// Queues a message for one peer. A reliable one is either refused here or delivered.
TwStatus tw_server_send(TwServer server, TwPeerId peer, TwChannel channel, const uint8_t *data, uint32_t size);

// Queues a message for every peer. A peer whose queue cannot take a reliable one is disconnected as too slow.
TwStatus tw_server_broadcast(TwServer server, TwChannel channel, const uint8_t *data, uint32_t size);

// Disconnects a peer, with text for its player, which may be null.
TwStatus tw_server_kick(TwServer server, TwPeerId peer, const char *text);

// Gives a flag: whether a peer has gone silent, and may still resume.
TwStatus tw_server_is_suspended(TwServer server, TwPeerId peer, uint32_t *is_suspended);

// Sets the most bytes a second that one peer is sent, in place of the config's. 0 is no limit.
TwStatus tw_server_set_bytes_per_second(TwServer server, TwPeerId peer, uint32_t cap);

// Creates a map. A null `config` gives the defaults.
TwStatus tw_server_create_map(TwServer server, const struct TwMapConfig *config, TwMapId *map);

// Gives a map's settings.
TwStatus tw_server_get_map_config(TwServer server, TwMapId map, struct TwMapConfig *config);

// Creates an entity that the server owns.
TwStatus tw_server_spawn(TwServer server, TwMapId map, const struct TwPose *pose, TwEntityId *entity);

// Removes an entity.
TwStatus tw_server_despawn(TwServer server, TwEntityId entity);

// Sets the poses of `count` entities. If some are refused, the rest are still set and the first failure is reported.
TwStatus tw_server_set_poses(TwServer server, const TwEntityId *entities, const struct TwPose *poses, uint32_t count);

// Gives the quantised poses of `count` entities. An unknown one gets a pose at the origin, the rest are still read,
// and the first failure is reported.
TwStatus tw_server_get_poses(TwServer server, const TwEntityId *entities, struct TwPose *poses, uint32_t count);

// Gives the peer that owns an entity, or 0 if the server does.
TwStatus tw_server_get_owner(TwServer server, TwEntityId entity, TwPeerId *owner);

// Lists the entities of a map.
TwStatus tw_server_list_entities(TwServer server,
                                 TwMapId map,
                                 TwEntityId *entities,
                                 uint32_t capacity,
                                 uint32_t *count);

// Puts a peer in a map, out of any earlier one, and gives its new avatar.
TwStatus tw_server_enter_map(TwServer server,
                             TwPeerId peer,
                             TwMapId map,
                             const struct TwPose *pose,
                             TwEntityId *avatar);

// Takes a peer out of its map, and removes its avatar.
TwStatus tw_server_leave_map(TwServer server, TwPeerId peer);

// Gives a peer's avatar, or 0 if it is in no map.
TwStatus tw_server_get_avatar(TwServer server, TwPeerId peer, TwEntityId *avatar);

// Lists the entities in a peer's view, as of the last flush.
TwStatus tw_server_list_view(TwServer server, TwPeerId peer, TwEntityId *entities, uint32_t capacity, uint32_t *count);

// Fills in a perfect network. `size` is `sizeof(TwConditions)`.
TwStatus tw_conditions_default(struct TwConditions *conditions, uint32_t size);

// Creates a virtual network and clock. The same seed and the same calls give the same run.
TwStatus tw_sim_create(uint64_t seed, TwSim *sim);

// Destroys the handle. The loops that were made from it keep their network.
TwStatus tw_sim_destroy(TwSim sim);

// Creates a loop on a virtual host of its own. Its poll moves the shared clock on instead of waiting.
TwStatus tw_sim_create_loop(TwSim sim, TwLoop *net);

// Sets how the network treats packets from now on. Null gives a perfect one.
TwStatus tw_sim_set_conditions(TwSim sim, const struct TwConditions *conditions);

// Moves the clock on.
TwStatus tw_sim_advance(TwSim sim, uint64_t duration_us);

// Gives the time on the clock.
TwStatus tw_sim_get_time(TwSim sim, uint64_t *now_us);

// Fills in a host with nothing wrong. `size` is `sizeof(TwFaults)`.
TwStatus tw_faults_default(struct TwFaults *faults, uint32_t size);

// Sets what is wrong with the host of a loop from this sim. Null is nothing.
TwStatus tw_sim_set_faults(TwSim sim, TwLoop net, const struct TwFaults *faults);

// Gives the UDP sockets of a loop's clients new source ports, unknown to them, as a NAT may.
TwStatus tw_sim_change_ports(TwSim sim, TwLoop net);

// Moves a loop's host to a new address, as from Wi-Fi to mobile data. The sockets that its clients have go dead.
TwStatus tw_sim_change_address(TwSim sim, TwLoop net);

// Makes a name stand for IP addresses, which spaces separate. Only `localhost` is known otherwise.
TwStatus tw_sim_set_name(TwSim sim, const char *name, const char *addresses);

// Readies the struct for a call to fill in. `size` is `sizeof(TwServerStats)`.
TwStatus tw_server_stats_default(struct TwServerStats *stats, uint32_t size);

// Readies the struct for a call to fill in. `size` is `sizeof(TwClientStats)`.
TwStatus tw_client_stats_default(struct TwClientStats *stats, uint32_t size);

// Readies the struct for a call to fill in. `size` is `sizeof(TwLinkStats)`.
TwStatus tw_link_stats_default(struct TwLinkStats *stats, uint32_t size);

// Creates a schedule of `tick_rate` ticks a second. Every `now_us` comes from one loop's `tw_loop_get_time`.
TwStatus tw_ticker_create(uint32_t tick_rate, uint64_t now_us, TwTicker *ticker);

// Destroys a ticker.
TwStatus tw_ticker_destroy(TwTicker ticker);

// Gives the time until the next tick, which is the timeout to poll with.
TwStatus tw_ticker_get_wait(TwTicker ticker, uint64_t now_us, uint64_t *wait_us);

// Gives a flag: whether a tick is due. If so it schedules the next, and skips those missed in a long stall.
TwStatus tw_ticker_advance(TwTicker ticker, uint64_t now_us, uint32_t *is_due);

// Fills in an empty ticket. `size` is `sizeof(TwTicket)`.
TwStatus tw_ticket_default(struct TwTicket *ticket, uint32_t size);

// Signs a ticket, and gives the bytes for the player's client. Each call gives another ticket, good once.
//
// `capacity` is at least `TW_MAX_TICKET_BYTES`, and `count` is set to how many bytes were written.
TwStatus tw_ticket_key_sign(const struct TwTicketKey *key,
                            const struct TwTicket *ticket,
                            uint8_t *bytes,
                            uint32_t capacity,
                            uint32_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TICKWIRE_H */
