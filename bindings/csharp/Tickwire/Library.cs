using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>The native library as a whole. A later release may raise a limit, so none is a constant.</summary>
    public static unsafe class Library
    {
        /// <summary>The port of an address that names none.</summary>
        public static int DefaultPort => TW_DEFAULT_PORT;

        /// <summary>The UDP port that hosts hear LAN searches on, unless a game chooses another.</summary>
        public static int DefaultLanPort => TW_DEFAULT_LAN_PORT;

        /// <summary>The port of a rendezvous service whose address names none.</summary>
        public static int DefaultRendezvousPort => TW_DEFAULT_RENDEZVOUS_PORT;

        /// <summary>The size of the longest name in an announcement.</summary>
        public static int MaxListingNameBytes => (int)TW_MAX_LISTING_NAME_BYTES;

        /// <summary>The most data that an announcement holds.</summary>
        public static int MaxListingDataBytes => (int)TW_MAX_LISTING_DATA_BYTES;

        /// <summary>The most games that one search lists.</summary>
        public static int MaxFoundGames => (int)TW_MAX_FOUND_GAMES;

        /// <summary>The size of the largest reliable message.</summary>
        public static int MaxMessageBytes => (int)TW_MAX_MESSAGE_BYTES;

        /// <summary>The size of the largest unreliable message.</summary>
        public static int MaxUnreliableBytes => (int)TW_MAX_UNRELIABLE_BYTES;

        /// <summary>The most channels that a server can declare.</summary>
        public static int MaxChannels => (int)TW_MAX_CHANNELS;

        /// <summary>The size of the largest packet that a game is given to carry.</summary>
        public static int MaxPacketBytes => (int)TW_MAX_PACKET_BYTES;

        /// <summary>The size of the largest payload that a client can show when it asks to join.</summary>
        public static int MaxPayloadBytes => (int)TW_MAX_PAYLOAD_BYTES;

        /// <summary>The size of the longest user id in a ticket.</summary>
        public static int MaxUserBytes => (int)TW_MAX_USER_BYTES;

        /// <summary>The most bytes of the game's own that a ticket holds.</summary>
        public static int MaxTicketDataBytes => (int)TW_MAX_TICKET_DATA_BYTES;

        /// <summary>The size of the largest signed ticket.</summary>
        public static int MaxTicketBytes => (int)TW_MAX_TICKET_BYTES;

        /// <summary>The most kinds in a schema.</summary>
        public static int MaxKinds => (int)TW_MAX_KINDS;

        /// <summary>The most variables of one kind, and the most RPCs.</summary>
        public static int MaxMembers => (int)TW_MAX_MEMBERS;

        /// <summary>The most bytes that one entity's variables take together, and one call's arguments.</summary>
        public static int MaxValueBytes => (int)TW_MAX_VALUE_BYTES;

        /// <summary>The most entities in a line from a root down to a descendant.</summary>
        public static int MaxDepth => (int)TW_MAX_DEPTH;

        /// <summary>The most groups that one peer can have switched on.</summary>
        public static int MaxGroups => (int)TW_MAX_GROUPS;

        /// <summary>The most calls that one entity keeps.</summary>
        public static int MaxBufferedCalls => (int)TW_MAX_BUFFERED_CALLS;

        /// <summary>The most bytes that the arguments of those calls take together.</summary>
        public static int MaxBufferedBytes => (int)TW_MAX_BUFFERED_BYTES;

        /// <summary>The most bytes that the roster shows beside one peer.</summary>
        public static int MaxRosterBytes => (int)TW_MAX_ROSTER_BYTES;

        /// <summary>The most entities that one peer can see.</summary>
        public static int MaxView => (int)TW_MAX_VIEW;

        /// <summary>The most child poses that a kind has.</summary>
        public static int MaxChildPoses => (int)TW_MAX_CHILD_POSES;

        /// <summary>The size of the largest input.</summary>
        public static int MaxInputBytes => (int)TW_MAX_INPUT_BYTES;

        /// <summary>The most players of one lockstep map.</summary>
        public static int MaxSeats => (int)TW_MAX_SEATS;

        /// <summary>The size of the largest input that a lockstep map can allow.</summary>
        public static int MaxTurnInputBytes => (int)TW_MAX_TURN_INPUT_BYTES;

        /// <summary>The size of the largest snapshot that a lockstep map can allow.</summary>
        public static int MaxSnapshotBytes => (int)TW_MAX_SNAPSHOT_BYTES;

#if UNITY_2022_3_OR_NEWER
        private const string IfMissing =
            "Install the built package, com.tickwire.netcode-VERSION.tgz, and check that its Plugins folder has a " +
            "library for this platform and CPU.";

        private const string IfMismatched =
            "Restart the editor, which keeps the first native library that it loads, and delete any other copy.";
#else
        private const string IfMissing =
            "The package has one for linux-x64, win-x64 and osx. Otherwise build it with " +
            "`cargo build --release -p tickwire-ffi`, and put it beside the program.";

        private const string IfMismatched = "Use the two from one release.";
#endif

        private static volatile bool loaded;

        /// <summary>The release of Tickwire that the native library is from, such as <c>0.1.0</c>.</summary>
        public static string Version
        {
            get
            {
                Load();
                byte* version;
                tw_library_get_version(&version).Check();
                return Utf8.Decode(version);
            }
        }

        /// <summary>The name of the wire protocol, which both sides of a connection must share.</summary>
        public static string Protocol
        {
            get
            {
                Load();
                byte* name;
                tw_library_get_protocol(&name).Check();
                return Utf8.Decode(name);
            }
        }

        /// <summary>
        /// Loads the native library and checks its version. Everything else does this when first used, so call it only
        /// to learn of a problem early.
        /// </summary>
        /// <exception cref="DllNotFoundException">
        /// The native library is missing, is of another ABI version, or is older than this assembly.
        /// </exception>
        public static void Load()
        {
            if (loaded)
            {
                return;
            }
            uint version;
            try
            {
                tw_abi_version(&version).Check();
            }
            catch (DllNotFoundException error)
            {
                throw new DllNotFoundException($"Tickwire cannot load tickwire_native. {IfMissing}", error);
            }
            if (version != TW_ABI_VERSION)
            {
                throw new DllNotFoundException(
                    $"tickwire_native has ABI version {version}, but Tickwire.dll needs {TW_ABI_VERSION}. " +
                    IfMismatched);
            }
            if (tw_abi_check(TW_ABI_VERSION, TW_ABI_REVISION) != Status.Ok)
            {
                throw new DllNotFoundException(
                    $"tickwire_native is older than Tickwire.dll. {IfMismatched} ({StatusChecks.LastMessage()})");
            }
            loaded = true;
        }

        /// <summary>
        /// Destroys every loop, server, client, schema, sim and ticker, disposed or not, and frees their ports. It may
        /// be called from any thread and any number of times, and the library can be used again afterwards.
        /// </summary>
        public static void CloseAll()
        {
            Load();
            using (LentMemory.Free())
            {
                tw_library_close().Check();
            }
        }
    }
}
