using System;
using System.Collections.Generic;
using Tickwire.Generated;

namespace Tickwire
{
    /// <summary>A value that all who see its object have. Declare it as a readonly field of a behaviour.</summary>
    public sealed class SyncVar<T> : SyncMember
    {
        private readonly T initial;
        private T current, beforeMuting = default!;
        private bool isMuted, isRounded, isMutable;

        // The game may change the first value in place, so what it was is kept apart.
        private Value packedInitial;
        private Codec<T> codec = null!;
        private Handlers<Action<T, T>>? changed;

        /// <summary>
        /// Makes one that starts with this value. Given none, a string is empty, and another class is null until the
        /// spawn.
        /// </summary>
        public SyncVar(T initial = default!) =>
            current = this.initial = typeof(T) == typeof(string) && initial is null ? (T)(object)"" : initial;

        /// <summary>
        /// Raised with the old value and the new on every side, the writer's too. The value that an object is spawned
        /// with raises none.
        /// </summary>
        public event Action<T, T> Changed
        {
            add => Subscribe(changed ??= new(), value);
            remove => changed?.Remove(value);
        }

        /// <summary>The value. After changing an array or a class in place, set it again to send that.</summary>
        public T Value
        {
            get
            {
                Refresh();
                return current;
            }

            set
            {
                if (!BeginWrite(out Packer? packer))
                {
                    current = value;
                    return;
                }
                // Only the library still has what a value was before it was changed in place.
                T old = isMutable && changed != null ? Read(current) : current;
                Write(Edit.Set(codec.Pack(value, packer)));
                current = isRounded ? Read(value) : value;
                RaiseIfChanged(old);
            }
        }

        /// <summary>
        /// With <see cref="SyncAttribute.Interpolate"/>, the value at the moment that a client shows the object at.
        /// </summary>
        public T Smoothed => Settings?.Interpolate == true && Session is { Server: null, Client: Client client } session
            ? codec.UnpackLeniently(client.SampleVariable(session.Now, Identity!.Id, Id), session.Packer)
            : Value;

        internal override bool HasItems => false;

        private protected override NetType Type => codec.Shape.Type;

        /// <summary>Gives the value.</summary>
        public static implicit operator T(SyncVar<T> variable) => variable.Value;

        /// <summary>Compares the values. Null and <c>default</c> stand for the type's default value.</summary>
        public static bool operator ==(SyncVar<T>? left, SyncVar<T>? right) =>
            EqualityComparer<T>.Default.Equals(
                left is null ? default! : left.Value, right is null ? default! : right.Value);

        /// <summary>Says whether the values differ.</summary>
        public static bool operator !=(SyncVar<T>? left, SyncVar<T>? right) => !(left == right);

        /// <summary>Says whether it is the same field, so that one can be a key while its value changes.</summary>
        public override bool Equals(object? obj) => ReferenceEquals(this, obj);

        /// <summary>Gives a number that stays the same while the value changes.</summary>
        public override int GetHashCode() => base.GetHashCode();

        /// <summary>Gives the value as text.</summary>
        public override string ToString() => Value?.ToString() ?? "";

        internal void Use(Codec<T> chosen)
        {
            (codec, NamesEntities) = (chosen, chosen.Shape.NamesEntities);
            (isRounded, isMutable) = (chosen.Shape.IsRounded, chosen.Shape.IsMutable);
            packedInitial = isMutable ? chosen.Pack(initial, new Packer(null)).Clone() : default;
        }

        internal override Value Pack(Packer packer) => codec.Pack(current, packer);

        internal override void Load(Value value, Packer packer, bool silent)
        {
            T old = current;
            current = codec.UnpackLeniently(value, packer);
            if (!silent)
            {
                RaiseIfChanged(old);
            }
        }

        internal override void Reset() => current = isMutable ? codec.Unpack(packedInitial, new Packer(null)) : initial;

        internal override void SetMuted(bool muted)
        {
            (isMuted, beforeMuting) = (muted, muted ? current : beforeMuting);
            if (!muted)
            {
                RaiseIfChanged(beforeMuting);
            }
        }

        private protected override void Apply(in NetEvent change, Packer packer)
        {
            T old = current, next = current = codec.UnpackLeniently(change.New, packer);
            // An object that was named has lost its id by now, and so would compare as none.
            if (NamesEntities && !isMuted)
            {
                changed.Raise(Session, old, next);
            }
            else
            {
                RaiseIfChanged(old);
            }
        }

        private T Read(T fallback) => Session!.ReadVariable(Identity!.Id, Id) is { Tag: not ValueTag.None } held
            ? codec.UnpackLeniently(held, Session.Packer)
            : fallback;

        private void RaiseIfChanged(T old)
        {
            // Packed values compare with no boxing, whatever the type.
            Packer? packer = changed == null || isMuted ? null : Session?.Packer.Clear();
            if (packer != null && codec.Pack(old, packer) != codec.Pack(current, packer))
            {
                changed.Raise(Session, old, current);
            }
        }
    }
}
