namespace Tickwire
{
    /// <summary>A type with one method that both writes it to a <see cref="BitStream"/> and reads it back.</summary>
    public interface ISerialize
    {
        /// <summary>Writes this to a stream that is writing, or replaces it from one that is reading.</summary>
        void Serialize(BitStream stream);
    }
}
