using System;
using System.Diagnostics.CodeAnalysis;
using Tickwire.Generated;

namespace Tickwire
{
    /// <summary>
    /// A synced field of a behaviour. Anyone can write it until its object is spawned, which sends what it holds then.
    /// From there on only the server can, and the owner if its <see cref="SyncAttribute"/> says so.
    /// </summary>
    public abstract class SyncMember
    {
        private int index;

        // The poll during which the library's copy was last written or read whole.
        private long currentAt = -1;

        // How many objects the session had removed when this was last read whole.
        private long turnover;

        private protected SyncMember()
        {
        }

        internal NetworkIdentity? Identity { get; private set; }

        internal string Name { get; private set; } = "";

        internal SyncAttribute Settings { get; private set; } = null!;

        internal VariableId Id => Identity!.Kind.GetVariable((ushort)index);

        /// <summary>Whether its changes come item by item, and so need the same start on every side.</summary>
        internal virtual bool HasItems => true;

        private protected bool NamesEntities { get; set; }

        private protected NetworkSession? Session => Identity?.Session;

        private protected abstract NetType Type { get; }

        internal void Bind(NetworkIdentity identity, int place, string name, SyncAttribute settings) =>
            (Identity, index, Name, Settings) = (identity, place, name, settings);

        internal Variable Declare(string name) => new Variable(name, Type)
        {
            Writer = Settings.Writer,
            Readers = Settings.Readers,
            Sync = Settings.Mode,
            Predicted = Settings.Predicted,
            Interpolate = Settings.Interpolate,
        };

        internal abstract Value Pack(Packer packer);

        /// <summary>Replaces the contents, with a change event unless it is <paramref name="silent"/>.</summary>
        internal abstract void Load(Value value, Packer packer, bool silent);

        /// <summary>Goes back to how it was made, for an object that is used again.</summary>
        internal abstract void Reset();

        /// <summary>Holds change events back while steps run again, and then raises one for the outcome.</summary>
        internal virtual void SetMuted(bool isMuted)
        {
        }

        internal void Reload(bool silent)
        {
            NetworkSession session = Session!;
            (currentAt, turnover) = (session.Polls, session.Turnover);
            Value value = session.ReadVariable(Identity!.Id, Id);
            if (value.Tag != ValueTag.None)
            {
                Load(value, session.Packer, silent);
            }
        }

        internal void Receive(in NetEvent change)
        {
            // The library is ahead of a poll's events, so one that follows a handler's write is out of date.
            if (currentAt == Session!.Polls || (Settings.Predicted && Identity!.IsStepped && Identity.IsOwner))
            {
                Reload(silent: false);
            }
            else
            {
                Apply(change, Session.Packer);
            }
        }

        /// <summary>An owner gets no event when an object that it has named leaves its view or comes back.</summary>
        internal void ReviewOwnNames()
        {
            // The read comes first, since it clears the packer.
            if (NamesEntities && Settings.Writer == Writer.Owner
                && Session!.ReadVariable(Identity!.Id, Id) != Pack(Session.Packer))
            {
                Reload(silent: true);
            }
        }

        private protected abstract void Apply(in NetEvent change, Packer packer);

        /// <summary>
        /// The server gets no event when an object that it names is despawned, and perhaps used again.
        /// </summary>
        private protected void Refresh()
        {
            if (NamesEntities && Identity!.IsServer && turnover != Session!.Turnover)
            {
                Reload(silent: true);
            }
        }

        /// <summary>
        /// An object can be spawned many times, so what <c>OnSpawn</c> subscribes ends with that spawn.
        /// </summary>
        private protected void Subscribe<T>(Handlers<T> handlers, T handler)
            where T : Delegate
        {
            handlers.Add(handler);
            if (Identity is { IsAnnouncing: true })
            {
                Identity.AtDespawn += () => handlers.Remove(handler);
            }
        }

        /// <summary>Refuses a write that this side may not make, and says whether it has to be sent.</summary>
        private protected bool BeginWrite([NotNullWhen(true)] out Packer? packer)
        {
            Refresh();
            packer = Session?.Packer.Clear();
            if (packer == null)
            {
                return false;
            }
            bool isOwners = Settings.Writer == Writer.Owner || (Settings.Predicted && Session!.IsStepping);
            if (Identity!.IsServer || (isOwners && Identity.IsOwner))
            {
                return true;
            }
            throw new InvalidOperationException(Settings.Writer == Writer.Owner
                ? $"Only the server and the owner write {Name}. Check IsOwner first."
                : $"Only the server writes {Name}. Send a [Command], or mark it [Sync(Writer = Writer.Owner)].");
        }

        private protected void Write(in Edit edit)
        {
            Session!.EditVariable(Identity!.Id, Id, edit);
            currentAt = Session.Polls;
        }

        /// <summary>Gives an item that has just been written, as its readers get it.</summary>
        private protected T Rounded<T>(T item, Value key, Codec<T> codec) =>
            codec.Shape.IsRounded && Session!.ReadItem(Identity!.Id, Id, key) is { Tag: not ValueTag.None } held
                ? codec.UnpackLeniently(held, Session.Packer)
                : item;
    }

    /// <summary>What has happened to a synced list, whose keys are its indexes, or to a synced dictionary.</summary>
    public readonly struct ItemChange<TKey, TItem>
    {
        internal ItemChange(Change type, TKey key, TItem old, TItem @new) =>
            (Type, Key, Old, New) = (type, key, old, @new);

        /// <summary>What has happened. With <see cref="Change.Set"/>, any of the items may be different.</summary>
        public Change Type { get; }

        /// <summary>The item's index or key.</summary>
        public TKey Key { get; }

        /// <summary>The item before, unless it has been inserted.</summary>
        public TItem Old { get; }

        /// <summary>The item now, unless it has been removed.</summary>
        public TItem New { get; }
    }
}
