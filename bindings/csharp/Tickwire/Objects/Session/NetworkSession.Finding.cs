using System;
using System.Threading;
using System.Threading.Tasks;

namespace Tickwire
{
    // Being found, finding others, and joining what was found.
    public sealed partial class NetworkSession
    {
        private readonly Handlers<Action<string>> registered = new();
        private readonly Handlers<Action<string>> registrationLost = new();

        /// <summary>Raised with the join code when the rendezvous service has registered the server.</summary>
        public event Action<string> Registered
        {
            add => registered.Add(value);
            remove => registered.Remove(value);
        }

        /// <summary>Raised with the cause when that service is away or refuses. The server keeps trying.</summary>
        public event Action<string> RegistrationLost
        {
            add => registrationLost.Add(value);
            remove => registrationLost.Remove(value);
        }

        /// <inheritdoc cref="Server.JoinCode"/>
        public string? JoinCode => Server?.JoinCode;

        /// <inheritdoc cref="Server.Announce"/>
        public void Announce(Announcement? announcement) => RequireServer().Announce(announcement);

        /// <summary>Starts to join a game that a search has found.</summary>
        public void StartClient(FoundGame game, ClientConfig? config = null) =>
            StartClient(config, ready => Loop.Connect(game, ready));

        /// <summary>Starts to join the host that has a join code.</summary>
        public void StartClientByCode(Rendezvous rendezvous, string code, ClientConfig? config = null) =>
            StartClient(config, ready => Loop.ConnectByCode(rendezvous, code, ready));

        /// <inheritdoc cref="ConnectAsync(string, ClientConfig, CancellationToken)"/>
        public Task ConnectAsync(FoundGame game, ClientConfig? config = null, CancellationToken cancel = default) =>
            AwaitConnection(() => StartClient(game, config), cancel);

        /// <inheritdoc cref="ConnectAsync(string, ClientConfig, CancellationToken)"/>
        public Task ConnectByCodeAsync(
            Rendezvous rendezvous, string code, ClientConfig? config = null, CancellationToken cancel = default) =>
            AwaitConnection(() => StartClientByCode(rendezvous, code, config), cancel);

        /// <summary>
        /// Lists a game's hosts on the LAN. Outside an engine it polls by itself until then, so do not call
        /// <see cref="Update"/> meanwhile. For a list that fills as the frames go by, ask the <see cref="Loop"/>.
        /// </summary>
        public Task<FoundGame[]> SearchLanAsync(
            string game, LanSearch? settings = null, CancellationToken cancel = default) =>
            AwaitSearch(() => Loop.SearchLan(game, settings), cancel);

        /// <summary>The same for a rendezvous service's public hosts.</summary>
        /// <exception cref="ConnectionException">The service could not be used.</exception>
        public Task<FoundGame[]> SearchRendezvousAsync(
            string game, Rendezvous rendezvous, CancellationToken cancel = default) =>
            AwaitSearch(() => Loop.SearchRendezvous(game, rendezvous), cancel);

        private async Task<FoundGame[]> AwaitSearch(Func<Search> start, CancellationToken cancel)
        {
            using Search search = start();
            return await search.WaitAsync(IsDriven ? null : () => Update(), cancel).ConfigureAwait(true);
        }
    }
}
