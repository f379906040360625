using System;

namespace Tickwire
{
    // Acting on the events of a client that is no host.
    public sealed partial class NetworkSession
    {
        // Where in this poll's events the client last leaves a map, and how far its spawns have been prepared.
        private int mapLeftAt;
        private (long Poll, int End) prepared;

        private void HandleAsClient(ReadOnlySpan<NetEvent> events, int place)
        {
            ref readonly NetEvent next = ref events[place];
            switch (next.Type)
            {
                case NetEventType.Connected:
                    LocalPeer = next.Peer;
                    StartTicking(Client!.TickRate ?? 1);
                    connecting?.TrySetResult(true);
                    connected.Raise(this, next.Peer);
                    break;
                case NetEventType.Refused or NetEventType.Disconnected:
                    ending = (next.Reason, next.Text);
                    break;
                case NetEventType.Suspended:
                    suspended.Raise(this, LocalPeer);
                    break;
                case NetEventType.Resumed:
                    waitingSince = Now;
                    resumed.Raise(this, LocalPeer);
                    break;
                case NetEventType.Denied:
                    denied.Raise(this, new DenialInfo(LocalPeer, next));
                    break;
                case NetEventType.Draining:
                    TakeNotice(Now + next.TimeLeft, next.Text);
                    break;
                case NetEventType.HandedOff:
                    ChangeServer(next.Peer);
                    break;
                case NetEventType.HandoffFailed:
                    handoffFailed.Raise(this, new HandoffFailure(LocalPeer, next.Reason, next.Text));
                    break;
                case NetEventType.RosterJoined:
                    AddPeer(next.Peer);
                    break;
                case NetEventType.RosterLeft:
                    RemovePeer(new DisconnectInfo(next.Peer, Reason.None, ""));
                    break;
                // Before a hand-off in the same poll, the client is on the next server already, whose ids are others.
                case NetEventType.MapEntered when place > handedOffAt:
                    (Map, isPlayerAwaited) = (next.Map, next.HasPlayer);
                    LoadLevel(next.Text);
                    break;
                case NetEventType.MapLeft:
                    Map = MapId.None;
                    break;
                case NetEventType.Entered when place > handedOffAt && !ownSpawns.Remove(next.Entity):
                    Prepare(events, place);
                    if (Find(next.Entity) is { IsAnnounced: false } entered)
                    {
                        Announce(entered);
                    }
                    break;
                default:
                    if (Find(next.Entity) is NetworkIdentity identity)
                    {
                        HandleAsClient(next, identity, isLeavingMap: place < mapLeftAt);
                    }
                    break;
            }
        }

        private void HandleAsClient(in NetEvent next, NetworkIdentity identity, bool isLeavingMap)
        {
            switch (next.Type)
            {
                case NetEventType.Left when isLeavingMap && identity.SceneKey == 0 && Survives(identity):
                    Park(identity);
                    break;
                case NetEventType.Left:
                    Remove(identity);
                    break;
                // The server has overruled this side.
                case NetEventType.Moved when identity.HasAuthority && !identity.IsStepped:
                    identity.Body.Place(next.Pose);
                    identity.Motion.Restart(next.Pose);
                    break;
                case NetEventType.Changed:
                    TakeChange(identity, next);
                    break;
                case NetEventType.Called:
                    Invoke(identity, next.Rpc.GetIndex(), next.Values, new CallInfo(next.Peer, Moment.At(next.Tick)));
                    break;
                case NetEventType.OwnerChanged:
                    TakeOwner(identity, next.Owner);
                    break;
                // Not by the event: the objects of this poll's later spawns may have been entered already.
                case NetEventType.PlayerChanged or NetEventType.LocalPlayerChanged:
                    ReviewPlayer(identity, GetInfo(identity));
                    break;
                // One that is smoothed changes its parent when its samples do.
                case NetEventType.ParentChanged when identity.HasAuthority:
                    TakeParent(identity, next.Parent);
                    break;
                case NetEventType.TakenOver:
                    identity.IsForeseen = false;
                    identity.Members.Variables.ForEach(variable => variable.Reload(silent: false));
                    TakeOwner(identity, Client!.GetOwner(identity.Id));
                    break;
            }
        }

        private void ReviewOwnNames()
        {
            try
            {
                foreach (NetworkIdentity identity in objects)
                {
                    (identity.IsOwner ? identity.Members.Variables : null)?.ForEach(static it => it.ReviewOwnNames());
                }
            }
            catch (Exception error)
            {
                Report(error);
            }
        }

        /// <summary>
        /// Makes the objects of all the entities that enter together, and then gives them their values, so that those
        /// which name each other do so from their first handler on.
        /// </summary>
        private void Prepare(ReadOnlySpan<NetEvent> events, int first)
        {
            if (prepared.Poll == Polls && first < prepared.End)
            {
                return;
            }
            int end = first;
            Client client = Client!;
            while (end < events.Length && (events[end].Client != client
                || events[end].Type is not (NetEventType.Left or NetEventType.MapLeft or NetEventType.MapEntered)))
            {
                end++;
            }
            prepared = (Polls, end);
            for (int pass = 0; pass < 2; pass++)
            {
                foreach (ref readonly NetEvent next in events[first..end])
                {
                    try
                    {
                        if (next.Type == NetEventType.Entered && next.Client == client && Client == client
                            && !ownSpawns.Contains(next.Entity))
                        {
                            Prepare(next, isMade: pass == 1);
                        }
                    }
                    catch (Exception error)
                    {
                        Report(error);
                    }
                }
            }
        }

        private void Prepare(in NetEvent entered, bool isMade)
        {
            KindEntry entry = prefabs[entered.Kind];
            if (!isMade)
            {
                NetworkIdentity made = entered.SceneKey != 0
                    ? FindSceneObject(entered.SceneKey, entry)
                    : Unpark(entered.Entity) ?? Instantiate(entry, entered.Values[entry.VariableCount]);
                made.Map = Map;
                Add(made, entered.Entity, entry, entered.Owner, entered.IsPlayer);
            }
            else if (Find(entered.Entity) is NetworkIdentity identity)
            {
                Settle(identity, Find(entered.Parent), entered.Pose);
                LoadChildren(identity);
                for (int i = 0; i < entry.VariableCount; i++)
                {
                    identity.Members.Variables[i].Load(entered.Values[i], Packer, silent: true);
                }
            }
        }
    }
}
