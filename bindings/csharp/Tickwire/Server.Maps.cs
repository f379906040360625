using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // Maps, and which peer is in which.
    public sealed unsafe partial class Server
    {
        /// <summary>Creates an empty map.</summary>
        public MapId CreateMap(MapConfig? config = null)
        {
            config ??= new MapConfig();
            TwMapConfig native = config.Native;
            TwLockstepConfig lockstep = config.Lockstep?.Native ?? default;
            native.lockstep = config.Lockstep is null ? null : &lockstep;
            ulong map;
            fixed (byte* name = Utf8.Encode(config.Name, nameof(config.Name)))
            {
                native.name = name;
                tw_server_create_map(Handle, &native, &map).Check();
            }
            return (MapId)map;
        }

        /// <summary>Removes a map and despawns its entities. Its peers leave it, and stay connected.</summary>
        public void RemoveMap(MapId map) =>
            tw_server_remove_map(HandleOutsideSession("NetworkSession.RemoveMap"), (ulong)map).Check();

        /// <summary>Lists the maps, as many as fit, and returns how many there are.</summary>
        public int ListMaps(Span<MapId> maps)
        {
            uint count;
            fixed (MapId* ids = maps)
            {
                tw_server_list_maps(Handle, (ulong*)ids, (uint)maps.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>Gives a copy of a map's settings.</summary>
        public MapConfig GetMapConfig(MapId map)
        {
            using LentMemory loan = loop.Borrow();
            var value = new TwMapConfig { size = (uint)sizeof(TwMapConfig) };
            tw_server_get_map_config(Handle, (ulong)map, &value).Check();
            return new MapConfig(value);
        }

        /// <summary>
        /// Sends a peer to a map, out of any that it was in. It gets the entities once it is ready. What it owns stays
        /// where it is, its player too: bring that along with <see cref="MoveEntity"/>.
        /// </summary>
        public void EnterMap(PeerId peer, MapId map) => tw_server_enter_map(Handle, (ulong)peer, (ulong)map).Check();

        /// <summary>Takes a peer out of its map, if it is in one. It keeps what it owns.</summary>
        public void LeaveMap(PeerId peer) => tw_server_leave_map(Handle, (ulong)peer).Check();

        /// <summary>Gives a peer's map, its readiness and its player.</summary>
        public PeerInfo GetPeerInfo(PeerId peer)
        {
            var value = new TwPeerInfo { size = (uint)sizeof(TwPeerInfo) };
            tw_server_get_peer_info(Handle, (ulong)peer, &value).Check();
            return new PeerInfo(value);
        }

        /// <summary>Sets up to 256 bytes that the roster shows beside a peer, such as its name and team.</summary>
        public void SetRosterData(PeerId peer, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                tw_server_set_roster_data(Handle, (ulong)peer, bytes, (uint)data.Length).Check();
            }
        }
    }
}
