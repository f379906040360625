using System;
using System.Runtime.InteropServices;

namespace Tickwire
{
    // Poses on their way from the bodies that this side moves, and to all the others.
    public sealed partial class NetworkSession
    {
        private NetEntityId[] movedIds = Array.Empty<NetEntityId>();
        private NetPose[] movedPoses = Array.Empty<NetPose>();
        private long captures;

        internal void Teleport(NetworkIdentity identity, NetPose pose)
        {
            if (Server != null)
            {
                Server.Teleport(identity.Id, pose);
            }
            else if (!IsStepping)
            {
                Client!.Teleport(identity.Id, pose);
            }
            identity.Body.Place(pose);
            identity.Motion.Restart(pose);
            identity.Motion.HasTeleported = true;
        }

        private bool IsCaptured(NetworkIdentity identity) =>
            identity.HasAuthority && !identity.IsStepped && (Server != null || !identity.Entry.IsSimulatedEverywhere);

        private NetPose ReadPose(NetEntityId entity) => Server?.GetPose(entity) ?? Client!.GetPose(entity);

        private void WritePoses(ReadOnlySpan<NetEntityId> entities, ReadOnlySpan<NetPose> poses)
        {
            if (Server != null)
            {
                Server.SetPoses(entities, poses);
            }
            else
            {
                Client!.SetPoses(entities, poses);
            }
        }

        private void WritePose(NetEntityId entity, NetPose pose) =>
            WritePoses(MemoryMarshal.CreateReadOnlySpan(ref entity, 1), MemoryMarshal.CreateReadOnlySpan(ref pose, 1));

        /// <summary>Gives the library one pose ahead of the tick, for a call that depends on it.</summary>
        private void CapturePose(NetworkIdentity identity)
        {
            if (IsCaptured(identity))
            {
                NetPose pose = identity.Pose;
                WritePose(identity.Id, pose);
                identity.Motion.Sent = pose;
            }
        }

        private void CapturePoses(float lateness)
        {
            if (movedIds.Length < objects.Count)
            {
                (movedIds, movedPoses) = (new NetEntityId[2 * objects.Count], new NetPose[2 * objects.Count]);
            }
            int count = 0;
            captures++;
            foreach (NetworkIdentity identity in objects)
            {
                try
                {
                    if (IsCaptured(identity))
                    {
                        NetPose pose = identity.Body.Capture(lateness);
                        if (identity.Motion.Sent is not NetPose sent || !Motion.AreSame(sent, pose))
                        {
                            (movedIds[count], movedPoses[count], identity.Motion.Sent) = (identity.Id, pose, pose);
                            count++;
                        }
                        CaptureChildren(identity);
                    }
                }
                catch (Exception error)
                {
                    NoteRefusal(identity.Motion, error);
                }
            }
            try
            {
                WritePoses(movedIds.AsSpan(0, count), movedPoses.AsSpan(0, count));
            }
            catch (TickwireException)
            {
                FindRefused(count);
            }
            ReportDeferred();
        }

        /// <summary>The library does not say which of many poses it has refused. Those are tried again.</summary>
        private void FindRefused(int count)
        {
            for (int i = 0; i < count; i++)
            {
                try
                {
                    WritePose(movedIds[i], movedPoses[i]);
                }
                catch (TickwireException error)
                {
                    Motion motion = Find(movedIds[i])!.Motion;
                    motion.Sent = null;
                    NoteRefusal(motion, error);
                }
            }
        }

        /// <summary>Each object's run of refusals is reported once, and one object's in a tick.</summary>
        private void NoteRefusal(Motion motion, Exception error)
        {
            bool isKnown = motion.RefusedAt >= captures - 1;
            if (isKnown || deferred == null)
            {
                motion.RefusedAt = captures;
                if (!isKnown)
                {
                    Defer(error);
                }
            }
        }

        private void CaptureChildren(NetworkIdentity identity)
        {
            Motion motion = identity.Motion;
            int count = identity.Entry.ChildPoses;
            if (motion.SentChildren.Length != count)
            {
                motion.SentChildren = new ChildPose[count];
            }
            for (int i = 0; i < count; i++)
            {
                ChildPose pose = identity.Body.GetChild(i);
                if (!identity.IsStepped && Motion.AreSame(pose, motion.SentChildren[i]))
                {
                    continue;
                }
                if (Server != null)
                {
                    Server.SetChildPose(identity.Id, i, pose);
                }
                else if (identity.HasAuthority)
                {
                    Client!.SetChildPose(identity.Id, i, pose);
                }
                motion.SentChildren[i] = pose;
            }
        }

        private void LoadChildren(NetworkIdentity identity)
        {
            for (int i = 0; i < identity.Entry.ChildPoses; i++)
            {
                identity.Body.SetChild(i, Server?.GetChildPose(identity.Id, i) ?? Client!.GetChildPose(identity.Id, i));
            }
        }

        private void ShowSamples(TimeSpan now)
        {
            foreach (ref readonly Sample sample in Client == null ? default : Client.Sample(now))
            {
                try
                {
                    if (Find(sample.Entity) is NetworkIdentity identity)
                    {
                        Show(identity, sample);
                    }
                }
                catch (Exception error)
                {
                    Defer(error);
                }
            }
            ReportDeferred();
        }

        private void Show(NetworkIdentity identity, in Sample sample)
        {
            bool isSameParent = sample.Parent == (identity.Parent?.Id ?? NetEntityId.None);
            if (identity.HasAuthority)
            {
                // Its samples are a tick behind its parent.
                identity.Motion.Shown = Server == null && identity.IsStepped && isSameParent ? sample.Pose : null;
                return;
            }
            if (!isSameParent)
            {
                // A host's parents are the server's, which its player's samples are behind.
                NetworkIdentity? parent = Find(sample.Parent);
                if (Server != null || (parent is null && sample.Parent != NetEntityId.None))
                {
                    return;
                }
                identity.Attach(parent);
            }
            if (sample.IsTeleport)
            {
                identity.Body.Place(sample.Pose);
            }
            identity.Body.Show(sample.Pose);
            for (int i = 0; i < sample.Children.Length; i++)
            {
                identity.Body.SetChild(i, sample.Children[i]);
            }
            if (sample.Pair != null)
            {
                foreach (NetworkBehaviour behaviour in identity.Behaviours)
                {
                    behaviour.Smooth(sample);
                }
            }
        }
    }
}
