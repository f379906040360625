namespace Tickwire
{
    /// <summary>How an object is spawned. The default is one of the server's, in the session's map.</summary>
    public struct SpawnOptions
    {
        /// <summary>The peer that owns it. What a client spawns is always its own.</summary>
        public PeerId Owner { get; set; }

        /// <summary>Whether it is its owner's player.</summary>
        public bool IsPlayer { get; set; }

        /// <summary>The object that it is attached to, which its pose is then relative to.</summary>
        public NetworkIdentity? Parent { get; set; }

        /// <summary>On the server, another map than the session's or its parent's.</summary>
        public MapId Map { get; set; }

        /// <summary>The group that it is in, or 0.</summary>
        public uint Group { get; set; }

        /// <summary>
        /// On a client, whether it is only shown until the server spawns the real one. Send its id to the server. A
        /// host cannot do this, and need not.
        /// </summary>
        public bool IsPredicted { get; set; }

        /// <summary>
        /// On the server, the peer and the id of the predicted object that this is the real one for. With no id it
        /// replaces nothing.
        /// </summary>
        public (PeerId Peer, NetEntityId Predicted) Replaces { get; set; }
    }
}
