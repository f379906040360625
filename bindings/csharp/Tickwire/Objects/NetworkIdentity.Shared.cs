using System;
using System.Collections.Generic;
using Tickwire.Generated;

namespace Tickwire
{
    /// <summary>
    /// A networked object: an entity, with its behaviours and its body. A host has one for each entity.
    /// </summary>
    public sealed partial class NetworkIdentity
    {
        // Unity would otherwise save private state across a reload of scripts, and bring a null array back empty.
        [NonSerialized] private NetworkBehaviour[]? behaviours;
        [NonSerialized] private MemberList? members;
        [NonSerialized] private IBody? body;

        /// <summary>Its id, which is the same everywhere, or none while it is not spawned.</summary>
        [field: NonSerialized]
        public NetEntityId Id { get; internal set; }

        /// <summary>The peer that owns it, or none for the server.</summary>
        [field: NonSerialized]
        public PeerId Owner { get; internal set; }

        /// <summary>The map that it is in.</summary>
        [field: NonSerialized]
        public MapId Map { get; internal set; }

        /// <summary>The object that it is attached to.</summary>
        [field: NonSerialized]
        public NetworkIdentity? Parent { get; private set; }

        /// <summary>What it was made from.</summary>
        [field: NonSerialized]
        public Prefab? Prefab { get; internal set; }

        /// <summary>The session that it is spawned in.</summary>
        public NetworkSession Network => Session ?? throw new InvalidOperationException(
            "The object is not spawned. Wait for OnSpawn, or check IsSpawned.");

        /// <summary>Whether it is spawned.</summary>
        public bool IsSpawned => Session != null;

        /// <summary>Whether it is spawned on a server, which a host is too.</summary>
        public bool IsServer => Session?.Server != null;

        /// <summary>Whether it is spawned on a client, which a host is too.</summary>
        public bool IsClient => Session?.Client != null;

        /// <summary>Whether this side's player owns it.</summary>
        public bool IsOwner => Owner != PeerId.None && Owner == Session?.LocalPeer;

        /// <summary>Whether it is its owner's player.</summary>
        public bool IsPlayer => PlayerOf != PeerId.None;

        /// <summary>Whether it is spawned, and requests to own it are denied.</summary>
        public bool IsLocked => Session?.IsLocked(this) == true;

        /// <summary>Whether it is this side's own player.</summary>
        public bool IsLocalPlayer => IsPlayer && IsOwner;

        /// <summary>Whether this side moves it. If not, it follows the poses that come.</summary>
        [field: NonSerialized]
        public bool HasAuthority { get; private set; }

        /// <summary>
        /// Whether this side's player sees it. A host also has the objects that are hidden from its player.
        /// </summary>
        [field: NonSerialized]
        public bool IsVisible { get; internal set; }

        /// <summary>What has its pose. An engine sets its own, before the object is spawned.</summary>
        public IBody Body
        {
            get
            {
                if (body == null)
                {
                    FindBody();
                }
                return body ??= new PlainBody();
            }

            set => body = IsSpawned
                ? throw new InvalidOperationException("The object is spawned. Give it its body before that.")
                : value ?? throw new ArgumentNullException(nameof(value));
        }

        /// <summary>
        /// Its pose, relative to its parent. What the side with authority sets is sent in the next tick.
        /// </summary>
        public NetPose Pose
        {
            get => Body.Pose;
            set => Body.Place(value);
        }

        /// <summary>Where it is in its map, whatever it is attached to.</summary>
        public NetPose MapPose => Parent is null ? Pose : Pose.Within(Parent.MapPose);

        [field: NonSerialized]
        internal NetworkSession? Session { get; set; }

        [field: NonSerialized]
        internal KindEntry Entry { get; set; } = null!;

        internal KindId Kind => Entry.Id;

        [field: NonSerialized]
        internal ulong SceneKey { get; set; }

        [field: NonSerialized]
        internal PeerId PlayerOf { get; set; }

        /// <summary>The engine has destroyed it, or has been told to.</summary>
        [field: NonSerialized]
        internal bool IsDestroyed { get; set; }

        /// <summary>Whether <c>OnSpawn</c> has been called, and <c>OnDespawn</c> has not.</summary>
        [field: NonSerialized]
        internal bool IsAnnounced { get; set; }

        /// <summary>Whether that is under way.</summary>
        [field: NonSerialized]
        internal bool IsAnnouncing { get; set; }

        [field: NonSerialized]
        internal Action? AtDespawn { get; set; }

        /// <summary>The poll during which the server's game last set its owner.</summary>
        [field: NonSerialized]
        internal long OwnerSetAt { get; set; } = -1;

        /// <summary>A player that has survived a change of map, and has yet to get its place in the new one.</summary>
        [field: NonSerialized]
        internal bool IsAstray { get; set; }

        /// <summary>A player that has lost its peer, and has had no owner since.</summary>
        [field: NonSerialized]
        internal bool IsDeserted { get; set; }

        /// <summary>On a host, whether its player's client has the entity.</summary>
        [field: NonSerialized]
        internal bool IsInView { get; set; }

        /// <summary>A client has predicted it, and the server has not taken it over.</summary>
        [field: NonSerialized]
        internal bool IsForeseen { get; set; }

        /// <summary>Its place in the session's list.</summary>
        [field: NonSerialized]
        internal int Index { get; set; }

        internal Motion Motion { get; } = new Motion();

        /// <summary>Whether its owner's inputs are what moves it.</summary>
        internal bool IsStepped => Entry.Authority == Authority.Predicted && Owner != PeerId.None && !IsForeseen;

        internal List<NetworkIdentity> Children { get; } = new List<NetworkIdentity>();

        internal MemberList Members => members ??= new MemberList(this, Behaviours);

        internal NetworkBehaviour[] Behaviours => behaviours ?? Adopt(FindBehaviours());

        /// <summary>Gives its first behaviour of a class, or null.</summary>
        public T? GetBehaviour<T>()
            where T : NetworkBehaviour => (T?)Array.Find(Behaviours, behaviour => behaviour is T);

        /// <summary>Puts it elsewhere, with no smoothing on any side. The server can always do this.</summary>
        public void Teleport(NetPose pose) => Network.Teleport(this, pose);

        /// <summary>
        /// Gives it to a peer, or with none to the server. Its owner can do this too, if its kind grants requests.
        /// </summary>
        public void SetOwner(PeerId peer) => Network.SetOwner(this, peer);

        /// <summary>Asks to own it. If that is granted, <c>OnOwnerChanged</c> follows.</summary>
        public void RequestOwnership() => Network.RequestOwnership(this);

        /// <summary>Makes requests to own it fail, or lets them again. The server and its owner can do this.</summary>
        public void SetLocked(bool isLocked) => Network.SetLocked(this, isLocked);

        /// <summary>
        /// Attaches it to another object, or to none, at a pose relative to that or else where it is. When its owner
        /// does this, it takes effect once the server has answered.
        /// </summary>
        public void SetParent(NetworkIdentity? parent, NetPose? pose = null) => Network.SetParent(this, parent, pose);

        internal NetworkBehaviour? GetBehaviourAt(long place) => place < Behaviours.Length ? Behaviours[place] : null;

        /// <summary>
        /// Each behaviour hears of a despawn if it has heard of the spawn, and of the rest in between.
        /// </summary>
        internal void Tell(
            NetworkBehaviour.Callback callback, PeerId peer = PeerId.None, in DisconnectInfo end = default)
        {
            (NetworkSession? session, NetEntityId id) = (Session, Id);
            foreach (NetworkBehaviour behaviour in Behaviours)
            {
                bool isSpawn = callback == NetworkBehaviour.Callback.Spawn;
                if (session == null || Id != id || behaviour.IsStarted == isSpawn || (isSpawn && !IsAnnounced))
                {
                    continue;
                }
                behaviour.IsStarted = callback != NetworkBehaviour.Callback.Despawn;
                try
                {
                    behaviour.Run(callback, peer, end);
                }
                catch (Exception error)
                {
                    session.Report(error);
                }
            }
        }

        internal void Attach(NetworkIdentity? parent)
        {
            if (!ReferenceEquals(parent, Parent))
            {
                Parent?.Children.Remove(this);
                Parent = parent;
                parent?.Children.Add(this);
                if (!IsDestroyed)
                {
                    Body.Attach(parent);
                }
            }
        }

        /// <summary>Takes up who moves it, and says whether that has changed.</summary>
        internal bool ReviewAuthority(bool isNew = false)
        {
            bool isOwners = Entry.Authority != Authority.Server;
            bool moves =
                IsServer ? Entry.Authority != Authority.Owner || Owner == PeerId.None || IsOwner : isOwners && IsOwner;
            bool had = HasAuthority;
            HasAuthority = Session != null && (moves || IsForeseen || Entry.IsSimulatedEverywhere);
            if (Session != null && (isNew || had != HasAuthority))
            {
                Body.SetAuthority(HasAuthority);
            }
            return had != HasAuthority;
        }

        internal void SetActive(bool isActive)
        {
            if (!IsDestroyed)
            {
                OnSetActive(isActive);
            }
        }

        internal void SetRendered(bool isRendered) => OnSetRendered(isRendered);

        internal void Preserve() => OnPreserve();

        internal void Discard()
        {
            if (!IsDestroyed)
            {
                IsDestroyed = true;
                OnDiscard();
            }
        }

        private NetworkBehaviour[] Adopt(NetworkBehaviour[] found)
        {
            if (found.Length > byte.MaxValue)
            {
                throw new InvalidOperationException($"An object has {found.Length} behaviours. Keep to 255.");
            }
            for (int place = 0; place < found.Length; place++)
            {
                found[place].Join(this, place);
            }
            return behaviours = found;
        }

        // What an engine supplies, or the plain .NET build in its place.
        private partial NetworkBehaviour[] FindBehaviours();

        /// <summary>Sets <see cref="Body"/>, if the engine has one.</summary>
        partial void FindBody();

        partial void OnSetActive(bool isActive);

        partial void OnSetRendered(bool isRendered);

        /// <summary>It has to outlast the level that is about to be unloaded.</summary>
        partial void OnPreserve();

        partial void OnDiscard();
    }
}
