using System;
using System.ComponentModel;
using Tickwire.Generated;

namespace Tickwire
{
    /// <summary>What a session needs of a predicted behaviour, whatever its input is.</summary>
    internal interface IPredicted
    {
        void WriteInput(BitStream stream, Packer packer);

        void LoadInput(BitStream stream, Packer packer);

        void RunStep(float seconds);

        void ClearControls();
    }

    /// <summary>
    /// A behaviour that the server moves by its owner's inputs, while the owner runs the same steps at once. When the
    /// two turn out to differ, the owner's object is put back and the steps since are run again. Its kind needs
    /// <see cref="Authority.Predicted"/>.
    /// </summary>
    /// <typeparam name="TInput">
    /// What the player asks for in one tick. An object's inputs take at most 256 bytes.
    /// </typeparam>
    public abstract class PredictedBehaviour<TInput> : NetworkBehaviour, IPredicted
        where TInput : struct
    {
        [NonSerialized] private TInput loaded;

        /// <summary>
        /// What the owner's next ticks send, unless <see cref="ReadInput"/> is overridden. It is cleared when the
        /// object is despawned, and when this side stops owning it.
        /// </summary>
        [field: NonSerialized]
        public TInput Controls { get; set; }

        /// <summary>Whether this step has run here before. Play no sound or effect then, and send nothing.</summary>
        protected bool IsReplay => Network.IsReplaying;

        /// <summary>Not for direct use: the generator overrides this.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        protected abstract Codec<TInput> InputCodec { get; }

        void IPredicted.WriteInput(BitStream stream, Packer packer)
        {
            TInput input = ReadInput();
            InputCodec.Shape.Transfer(stream, InputCodec.Pack(input, packer), packer);
        }

        void IPredicted.LoadInput(BitStream stream, Packer packer) =>
            loaded = InputCodec.Unpack(InputCodec.Shape.Transfer(stream, default, packer), packer);

        void IPredicted.ClearControls() => Controls = default;

        void IPredicted.RunStep(float seconds) => Step(loaded, seconds);

        /// <summary>
        /// Called on the owner once for each tick. Override it to clear a press that has to count once.
        /// </summary>
        protected virtual TInput ReadInput() => Controls;

        /// <summary>
        /// Moves the object by one tick. All that it changes and depends on has to be in the pose, the child poses, or
        /// synced fields that are marked as predicted. The pose's velocity is set from how far it has moved.
        /// </summary>
        protected abstract void Step(TInput input, float seconds);
    }
}
