using System;
using System.Collections.Generic;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // Looking for games, joining what was found, and running a rendezvous service.
    public sealed unsafe partial class Loop
    {
        private readonly HashSet<ulong> searches = new HashSet<ulong>();

        /// <summary>Whether it has a search that is not disposed, and so needs polls.</summary>
        internal bool HasSearches => searches.Count > 0;

        /// <summary>Starts to list the hosts of a game on this host's networks that take newcomers.</summary>
        public Search SearchLan(string game, LanSearch? settings = null)
        {
            using var copies = new NativeCopies();
            TwLanSearch* native = settings is null ? null : settings.CopyTo(copies);
            ulong handle;
            tw_loop_search_lan(Handle, copies.Text(game, nameof(game)), native, &handle).Check();
            return AddSearch(handle, null);
        }

        /// <summary>Starts to list a rendezvous service's public hosts of a game that take newcomers.</summary>
        public Search SearchRendezvous(string game, Rendezvous rendezvous)
        {
            using var copies = new NativeCopies();
            TwRendezvous* native = (rendezvous ?? throw new ArgumentNullException(nameof(rendezvous))).CopyTo(copies);
            ulong handle;
            tw_loop_search_rendezvous(Handle, copies.Text(game, nameof(game)), native, &handle).Check();
            return AddSearch(handle, rendezvous);
        }

        /// <summary>
        /// Starts a client of the host that has a join code: straight to it where the two NATs allow, and otherwise
        /// through the service's relay. An event tells how that went.
        /// </summary>
        public Client ConnectByCode(Rendezvous rendezvous, string code, ClientConfig? config = null) => AddClient(
            Utf8.Encode(code, nameof(code)),
            config ?? new ClientConfig(),
            rendezvous: rendezvous ?? throw new ArgumentNullException(nameof(rendezvous)));

        /// <summary>Starts a client of a game that a search has found, by its address or by its code.</summary>
        public Client Connect(FoundGame game, ClientConfig? config = null) =>
            (game ?? throw new ArgumentNullException(nameof(game))).Rendezvous is Rendezvous rendezvous
                ? ConnectByCode(rendezvous, game.Code!, config)
                : Connect(game.Address!, config);

        /// <summary>
        /// Starts a rendezvous service, at an address as for <see cref="Listen"/>. It is a server whose peers are those
        /// who use it, so the calls for its address, its key, bans and closing apply. It raises no events.
        /// </summary>
        public Server ServeRendezvous(string address, ServiceConfig? config = null)
        {
            using var copies = new NativeCopies();
            TwServiceConfig* native = config is null ? null : config.CopyTo(copies);
            lock (reader)
            {
                ulong handle;
                tw_loop_serve_rendezvous(Handle, copies.Text(address, nameof(address)), native, &handle).Check();
                return reader.Servers[handle] = new Server(this, handle, new ServerConfig());
            }
        }

        internal Status DestroySearch(ulong handle)
        {
            lock (reader)
            {
                searches.Remove(handle);
                return tw_search_destroy(handle);
            }
        }

        private Search AddSearch(ulong handle, Rendezvous? rendezvous)
        {
            lock (reader)
            {
                searches.Add(handle);
                return new Search(this, handle, rendezvous);
            }
        }
    }
}
