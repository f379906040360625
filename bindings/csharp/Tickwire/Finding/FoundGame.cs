using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>A game that a search has found. All but its address and its code is only what its host says.</summary>
    public sealed unsafe class FoundGame
    {
        internal FoundGame(TwFoundGame* native, Rendezvous? rendezvous)
        {
            Name = Utf8.Decode(native->name);
            Data = new ReadOnlySpan<byte>(native->data, (int)native->data_size).ToArray();
            (Peers, MaxPeers, HasPassword) = ((int)native->peers, (int)native->max_peers, native->has_password != 0);
            Key = new PublicKey(native->key);
            Rendezvous = rendezvous;
            Address = rendezvous is null ? Utf8.Decode(native->address) : null;
            RoundTrip = rendezvous is null ? Micros.ToTimeSpan(native->round_trip_us) : null;
            Code = rendezvous is null ? null : Utf8.Decode(native->code);
        }

        /// <summary>The name that its host announces. Show it as plain text.</summary>
        public string Name { get; }

        /// <summary>The data that its host announces.</summary>
        public ReadOnlyMemory<byte> Data { get; }

        /// <summary>How many peers it has.</summary>
        public int Peers { get; }

        /// <summary>How many it takes.</summary>
        public int MaxPeers { get; }

        /// <summary>Whether joining needs a password.</summary>
        public bool HasPassword { get; }

        /// <summary>The server's key.</summary>
        public PublicKey Key { get; }

        /// <summary>From a LAN search, the address to connect to.</summary>
        public string? Address { get; }

        /// <summary>From a LAN search, how long the answer took, with the time until each side next polled.</summary>
        public TimeSpan? RoundTrip { get; }

        /// <summary>From a rendezvous service, the code to join by.</summary>
        public string? Code { get; }

        /// <summary>The service that has listed it, or null for a LAN's.</summary>
        public Rendezvous? Rendezvous { get; }
    }
}
