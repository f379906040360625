using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>The secret that a server proves itself with. Clients pin its public half.</summary>
    public sealed unsafe class ServerKey
    {
        private ServerKey(in TwServerKey native) => Native = native;

        /// <summary>The half that clients pin and that tickets name.</summary>
        public PublicKey Public
        {
            get
            {
                TwServerKey key = Native;
                TwPublicKey half;
                tw_server_key_get_public(&key, &half).Check();
                return new PublicKey(half);
            }
        }

        internal TwServerKey Native { get; }

        /// <summary>Makes a new key, from the operating system's generator.</summary>
        public static ServerKey Generate()
        {
            Library.Load();
            TwServerKey key;
            tw_server_key_generate(&key).Check();
            return new ServerKey(key);
        }

        /// <summary>Gives the key with this secret. Any 32 random bytes are a key.</summary>
        public static ServerKey FromBytes(ReadOnlySpan<byte> secret)
        {
            Library.Load();
            return new ServerKey(KeyBytes.Read<TwServerKey>(secret));
        }

        /// <summary>Reads a file that <see cref="Save"/> wrote.</summary>
        public static ServerKey Load(string path)
        {
            Library.Load();
            TwServerKey key;
            fixed (byte* pathBytes = Utf8.Encode(path, nameof(path)))
            {
                tw_server_key_load(pathBytes, &key).Check();
            }
            return new ServerKey(key);
        }

        /// <summary>Reads the key at a path, or makes one and saves it there if there is no such file.</summary>
        public static ServerKey LoadOrCreate(string path)
        {
            Library.Load();
            TwServerKey key;
            fixed (byte* pathBytes = Utf8.Encode(path, nameof(path)))
            {
                tw_server_key_load_or_create(pathBytes, &key).Check();
            }
            return new ServerKey(key);
        }

        /// <summary>Gives the secret.</summary>
        public byte[] ToBytes() => KeyBytes.Copy(Native);

        /// <summary>
        /// Writes the key to a new file, which on Unix only its owner can read. An existing file is an error.
        /// </summary>
        public void Save(string path)
        {
            TwServerKey key = Native;
            fixed (byte* pathBytes = Utf8.Encode(path, nameof(path)))
            {
                tw_server_key_save(&key, pathBytes).Check();
            }
        }
    }
}
