using System;
using System.Collections.Generic;
using System.Numerics;

namespace Tickwire
{
    // Running the steps of predicted behaviours: on the server by the inputs that come, and ahead of it on the owner.
    public sealed partial class NetworkSession
    {
        private readonly List<NetworkIdentity> predicted = new List<NetworkIdentity>();
        private readonly BitStream inputWriter = BitStream.Writer(), inputReader = BitStream.Reader();
        private bool arePredictedDrawn;

        internal bool IsStepping { get; private set; }

        internal bool IsReplaying { get; private set; }

        private static bool IsSteppedHere(NetworkIdentity identity) => identity.HasAuthority && identity.IsStepped;

        private static void ClearControls(NetworkIdentity identity)
        {
            foreach (NetworkBehaviour behaviour in identity.Behaviours)
            {
                (behaviour as IPredicted)?.ClearControls();
            }
        }

        private void Predict(TimeSpan now)
        {
            if (Server != null || predicted.Count == 0)
            {
                return;
            }
            List<NetworkIdentity> all = Borrow(predicted);
            foreach (NetworkIdentity identity in all)
            {
                Attempt(identity, null);
            }
            while (Client?.NextInputTick(now) is Tick tick)
            {
                foreach (NetworkIdentity identity in all)
                {
                    Attempt(identity, tick);
                }
            }
            Return(all);
        }

        /// <summary>
        /// Runs one of this side's own objects through a new tick, or with none through any correction.
        /// </summary>
        private void Attempt(NetworkIdentity identity, Tick? tick)
        {
            try
            {
                if (!IsSteppedHere(identity) || !identity.IsOwner)
                {
                    return;
                }
                if (tick is Tick next)
                {
                    Step(identity, next, GatherInput(identity), new CallInfo(LocalPeer, Moment.At(next)));
                }
                else if (Client!.TryTakeCorrection(identity.Id, out Correction correction))
                {
                    Correct(identity, correction);
                }
            }
            catch (Exception error)
            {
                Defer(error);
                ReportDeferred();
            }
        }

        private void StepOnServer()
        {
            if (Server == null || predicted.Count == 0)
            {
                return;
            }
            Tick tick = Server.Tick + 1;
            List<NetworkIdentity> all = Borrow(predicted);
            foreach (NetworkIdentity identity in all)
            {
                identity.Motion.Previous = identity.Motion.Latest;
                if (identity.IsStepped && ++identity.Motion.IdleTicks == 2 + (TickRate / 2))
                {
                    Halt(identity);
                }
                Attempt(identity, tick);
            }
            Return(all);
            foreach (ref readonly NetInput input in Server == null ? default : Server.TakeInputs())
            {
                try
                {
                    if (Find(input.Entity) is NetworkIdentity identity && Server?.IsJustFrozen(input.Peer) == false)
                    {
                        var call = new CallInfo(input.Peer, input.Viewpoint.Time, input.Viewpoint);
                        Step(identity, tick, input.Data, call);
                    }
                }
                catch (Exception error)
                {
                    Report(new InvalidOperationException($"An input of peer {input.Peer} could not be used.", error));
                }
            }
        }

        /// <summary>Makes the pose of an object whose inputs have stopped say that it stands.</summary>
        private void Halt(NetworkIdentity identity) => Try(() =>
        {
            NetPose still = ReadPose(identity.Id).WithVelocity(Vector3.Zero).WithAngularVelocity(Vector3.Zero);
            WritePose(identity.Id, still);
            identity.Body.Show(still);
            identity.Motion.Restart(still);
        });

        private ReadOnlySpan<byte> GatherInput(NetworkIdentity identity)
        {
            inputWriter.Rewind();
            foreach (NetworkBehaviour behaviour in identity.Behaviours)
            {
                (behaviour as IPredicted)?.WriteInput(inputWriter, Packer.Clear());
            }
            return inputWriter.Bytes;
        }

        private void Correct(NetworkIdentity identity, Correction correction)
        {
            SetReplaying(identity, true);
            try
            {
                foreach (SyncMember variable in identity.Members.Variables)
                {
                    if (variable.Settings.Predicted)
                    {
                        variable.Reload(silent: true);
                    }
                }
                identity.Motion.Latest = ReadPose(identity.Id);
                foreach (CorrectionInput input in correction.Inputs)
                {
                    Step(identity, input.Tick, input.Data, new CallInfo(LocalPeer, Moment.At(input.Tick)));
                }
            }
            finally
            {
                SetReplaying(identity, false);
            }
        }

        private void SetReplaying(NetworkIdentity identity, bool isReplaying)
        {
            IsReplaying = isReplaying;
            foreach (SyncMember variable in identity.Members.Variables)
            {
                if (variable.Settings.Predicted)
                {
                    variable.SetMuted(isReplaying);
                }
            }
        }

        /// <summary>
        /// Both sides start from the library's pose and from the input's bits, so that they round alike.
        /// </summary>
        private void Step(NetworkIdentity identity, Tick tick, ReadOnlySpan<byte> input, CallInfo call)
        {
            inputReader.Load(input);
            foreach (NetworkBehaviour behaviour in identity.Behaviours)
            {
                (behaviour as IPredicted)?.LoadInput(inputReader, Packer.Clear());
            }
            (NetEntityId id, Motion motion) = (identity.Id, identity.Motion);
            NetPose before = ReadPose(id);
            identity.Body.Place(before);
            LoadChildren(identity);
            (motion.HasTeleported, IsStepping, CurrentCall) = (false, true, call);
            foreach (NetworkBehaviour behaviour in identity.Behaviours)
            {
                try
                {
                    (identity.Id == id ? behaviour as IPredicted : null)?.RunStep(TickSeconds);
                }
                catch (Exception error)
                {
                    Report(error);
                }
            }
            (IsStepping, CurrentCall) = (false, default);
            if (identity.Id != id)
            {
                return;
            }
            NetPose after = identity.Pose;
            Vector3 velocity = motion.HasTeleported ? after.Velocity : (after.Position - before.Position) * TickRate;
            after = new NetPose(after.Position, after.Rotation, velocity, after.AngularVelocity, after.Scale);
            WritePose(id, after);
            identity.Body.Show(after);
            CaptureChildren(identity);
            (motion.Previous, motion.Latest, motion.IdleTicks) = (motion.HasTeleported ? after : before, after, 0);
            if (Server == null)
            {
                Client!.RecordInput(id, tick, input);
            }
        }

        /// <summary>
        /// A stepped object is drawn between its last two ticks, and is at its true pose for the rest of the frame.
        /// </summary>
        private void ShowPredicted(bool isDrawn)
        {
            if (!isDrawn && !arePredictedDrawn)
            {
                return;
            }
            arePredictedDrawn = isDrawn;
            float share = predicted.Count == 0 ? 1 : Math.Clamp(1 - (float)(UntilTick.TotalSeconds * TickRate), 0, 1);
            foreach (NetworkIdentity identity in predicted)
            {
                Motion motion = identity.Motion;
                if (IsSteppedHere(identity))
                {
                    NetPose drawn =
                        Server == null ? motion.Shown ?? motion.Latest : Blend(motion.Previous, motion.Latest, share);
                    identity.Body.Show(isDrawn ? drawn : motion.Latest);
                }
            }
        }

        private static NetPose Blend(in NetPose from, in NetPose to, float share) => new NetPose(
            Vector3.Lerp(from.Position, to.Position, share),
            Quaternion.Slerp(from.Rotation, to.Rotation, share),
            to.Velocity,
            to.AngularVelocity,
            to.Scale);
    }
}
