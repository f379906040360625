using System;
using System.Runtime.InteropServices;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>The half of a key that can be published. As text it is 64 hexadecimal digits.</summary>
    public readonly unsafe struct PublicKey : IEquatable<PublicKey>
    {
        internal PublicKey(in TwPublicKey native) => Native = native;

        internal TwPublicKey Native { get; }

        /// <summary>Whether two keys are the same.</summary>
        public static bool operator ==(PublicKey left, PublicKey right) => left.Equals(right);

        /// <summary>Whether two keys differ.</summary>
        public static bool operator !=(PublicKey left, PublicKey right) => !left.Equals(right);

        /// <summary>Gives the key with these 32 bytes.</summary>
        public static PublicKey FromBytes(ReadOnlySpan<byte> bytes) => new PublicKey(KeyBytes.Read<TwPublicKey>(bytes));

        /// <summary>Reads a key from 64 hexadecimal digits.</summary>
        public static PublicKey Parse(string text)
        {
            Library.Load();
            TwPublicKey key;
            fixed (byte* textBytes = Utf8.Encode(text, nameof(text)))
            {
                tw_public_key_parse(textBytes, &key).Check();
            }
            return new PublicKey(key);
        }

        /// <summary>Gives the key's bytes.</summary>
        public byte[] ToBytes() => KeyBytes.Copy(Native);

        /// <summary>Gives the key as 64 hexadecimal digits.</summary>
        public override string ToString()
        {
            Library.Load();
            TwPublicKey key = Native;
            TwKeyText text;
            tw_public_key_format(&key, &text).Check();
            return Utf8.Decode(text.text);
        }

        /// <inheritdoc/>
        public bool Equals(PublicKey other) => ToBytes().AsSpan().SequenceEqual(other.ToBytes());

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is PublicKey other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => MemoryMarshal.Read<int>(ToBytes());
    }
}
