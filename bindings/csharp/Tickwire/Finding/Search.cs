using System;
using System.Threading;
using System.Threading.Tasks;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>
    /// One search for games. It goes on while its loop is polled, and raises no events. Dispose it when it has ended.
    /// </summary>
    public sealed class Search : NativeObject
    {
        private static readonly TimeSpan Pause = TimeSpan.FromMilliseconds(2);

        private readonly Loop loop;
        private readonly Rendezvous? rendezvous;

        internal Search(Loop loop, ulong handle, Rendezvous? rendezvous)
            : base(handle) => (this.loop, this.rendezvous) = (loop, rendezvous);

        /// <summary>How far it has come.</summary>
        public unsafe SearchState State
        {
            get
            {
                SearchState value;
                tw_search_get_state(Handle, &value).Check();
                return value;
            }
        }

        /// <summary>Why it failed, or empty. The text can come from the service.</summary>
        public unsafe string Failure
        {
            get
            {
                using LentMemory loan = loop.Borrow();
                byte* text;
                tw_search_get_failure(Handle, &text).Check();
                return Utf8.Decode(text);
            }
        }

        /// <summary>Gives a copy of the games that it has found so far. Each keeps its place.</summary>
        public unsafe FoundGame[] GetGames()
        {
            using LentMemory loan = loop.Borrow();
            TwFoundGameBatch batch;
            tw_search_get_games(Handle, &batch).Check();
            var games = new FoundGame[batch.count];
            for (int i = 0; i < games.Length; i++)
            {
                games[i] = new FoundGame(Batch.At(batch.first, batch.stride, i), rendezvous);
            }
            return games;
        }

        /// <summary>Gives the whole list once the search has ended. Keep polling its loop meanwhile.</summary>
        /// <exception cref="ConnectionException">The rendezvous service could not be used.</exception>
        public Task<FoundGame[]> WaitAsync(CancellationToken cancel = default) => WaitAsync(null, cancel);

        internal async Task<FoundGame[]> WaitAsync(Action? poll, CancellationToken cancel)
        {
            while (State == SearchState.Searching)
            {
                // An engine's context brings this back to its main thread.
                await Task.Delay(Pause, cancel).ConfigureAwait(true);
                poll?.Invoke();
            }
            return State == SearchState.Done ? GetGames() : throw new ConnectionException(Reason.NoService, Failure);
        }

        private protected override Status Destroy(ulong handle) => loop.DestroySearch(handle);
    }
}
