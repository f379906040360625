using System;
using System.Collections.Generic;

namespace Tickwire.Tests
{
    /// <summary>Peers and their players: changing, dropping out and coming back.</summary>
    internal static class PlayerTests
    {
        public static void APeerIsGivenAnotherPlayerAndEverySideKnows()
        {
            using var room = new Room(SetUp);
            (NetworkSession client, NetworkSession other) = (room.Join(), room.Join());
            (PeerId peer, NetEntityId first) = (client.LocalPeer, client.LocalPlayer!.Id);
            var changes = new List<NetEntityId>();
            client.LocalPlayerChanged += player => changes.Add(player?.Id ?? NetEntityId.None);
            void Expect(NetEntityId player)
            {
                room.Run(1);
                foreach (NetworkSession side in room.Sessions)
                {
                    Assert.Equal(player, side.GetPlayer(peer)?.Id ?? NetEntityId.None);
                    Assert.Equal((peer, false), (side.Find(first)!.Owner, side.Find(first)!.IsPlayer));
                }
                Assert.Equal((1, player), (changes.Count, changes[0]));
                changes.Clear();
            }
            NetworkIdentity car = room.Spawn<Witness>("player").Identity;
            room.Host.SetPlayer(peer, car);
            Expect(car.Id);
            var options = new SpawnOptions { Owner = peer, IsPlayer = true };
            Expect(room.Host.Spawn(room.Host.PlayerPrefab!, Room.At(0), options).Id);
            room.Host.SetPlayer(peer, null);
            Expect(NetEntityId.None);

            Assert.Equal(3, room.Host.DespawnOwned(peer));
            room.Run();
            Assert.Equal((2, 2), (room.Host.Objects.Count, other.Objects.Count));
            Assert.Throws<ArgumentException>(() => room.Host.SetPlayer(peer, car));
            Assert.Throws<TickwireException>(() => room.Host.DespawnOwned(PeerId.None));
        }

        public static void APlayerIsInItsGroupBeforeItsFirstCall()
        {
            using var room = new Room(SetUpHerald, isHost: false);
            room.Host.PlayerGroup = _ => 500;
            (NetworkSession mate, NetworkSession enemy) = (room.Join(), room.Join());
            room.Host.Server!.SwitchGroup(mate.LocalPeer, 500, true);
            int leaks = 0;
            enemy.Spawned += _ => leaks++;
            PeerId newcomer = room.Join().LocalPeer;
            Assert.Equal((0, 1), (leaks, mate.GetPlayer(newcomer)!.GetBehaviour<Herald>()!.Fanfares));
        }

        public static void TheLastWriteToASurvivorIsHeardBeforeTheMapChanges()
        {
            using var room = new Room(SetUpHerald, isHost: false);
            NetworkSession client = room.Join();
            var heard = new List<string>();
            client.LocalPlayer!.GetBehaviour<Herald>()!.Title.Changed += (_, title) => heard.Add(title);
            Assert.Equal("", new Herald().Title.Value);
            room.Host.GetPlayer(client.LocalPeer)!.GetBehaviour<Herald>()!.Title.Value = "winner";
            room.Host.ChangeMap(new MapConfig());
            room.Run(1);
            Assert.Equal("winner", string.Join(", ", heard));
        }

        public static void AUserWhoComesBackGetsThePlayerThatWaited()
        {
            using Room room = RoomOfOneUser(out List<DisconnectInfo> ends);
            NetworkSession client = room.Join();
            client.Disconnected += ends.Add;
            (PeerId first, NetEntityId player) = (client.LocalPeer, client.LocalPlayer!.Id);
            room.Host.Server!.Kick(first, "idle");
            room.Run(2);
            Assert.Equal(2, ends.Count);
            ends.ForEach(end => Assert.Equal((first, Reason.Kicked, "idle"), (end.Peer, end.Reason, end.Text)));
            Assert.Equal(("ann", null, $"peer {first}: kicked"), (ends[0].User, ends[1].User, ends[0].ToString()));
            Assert.That(room.Host.GetPlayer(first) is null && room.Host.Find(player)!.IsLocked, "it to wait");

            client = room.Join();
            Assert.Equal((player, player), (client.LocalPlayer!.Id, room.Host.GetPlayer(client.LocalPeer)!.Id));
            Assert.Equal(1, room.Host.Objects.Count);
        }

        public static void AUserWhoIsBackBeforeItsOldConnectionEndsHasOnePlayer()
        {
            using Room room = RoomOfOneUser(out List<DisconnectInfo> ends);
            NetworkSession old = room.Join();
            old.Disconnected += ends.Add;
            (PeerId first, NetEntityId player) = (old.LocalPeer, old.LocalPlayer!.Id);

            NetworkSession client = room.Join();
            Assert.Equal(2, ends.Count);
            ends.ForEach(end => Assert.Equal((first, Reason.Replaced), (end.Peer, end.Reason)));
            Assert.Equal((player, player), (client.LocalPlayer!.Id, room.Host.GetPlayer(client.LocalPeer)!.Id));
            Assert.Equal(1, room.Host.Objects.Count);
        }

        public static void AUserWhoComesBackGoesToTheMapWhereItsPlayerWaits()
        {
            using Room room = RoomOfOneUser(out _);
            (NetworkSession host, PeerId first) = (room.Host, room.Join().LocalPeer);
            MapId arena = host.Server!.CreateMap();
            host.Server.EnterMap(first, arena);
            room.Run(1);
            NetworkIdentity player = host.GetPlayer(first)!;
            player.Teleport(Room.At(30));
            room.Run();

            NetworkSession client = room.Join();
            Assert.Equal((arena, arena, player.Id), (client.Map, player.Map, client.LocalPlayer!.Id));
            Assert.Near(Room.At(30), client.LocalPlayer.Pose);
        }

        public static void APlayerThatWaitsThroughAChangeOfMapGetsItsSpawnPoint()
        {
            using Room room = RoomOfOneUser(out _);
            PeerId first = room.Join().LocalPeer;
            NetworkIdentity player = room.Host.GetPlayer(first)!;
            player.Teleport(Room.At(30));
            room.Host.Server!.Kick(first);
            room.Run();
            room.Host.ChangeMap(new MapConfig());

            NetworkIdentity back = room.Join().LocalPlayer!;
            Assert.Equal(player.Id, back.Id);
            Assert.Near(Room.At(1), back.Pose);
        }

        public static void NobodySeesASlowLoadersPlayerWhereItStoodInTheLastMap()
        {
            using var room = new Room(SetUp, isHost: false);
            (NetworkSession slow, NetworkSession quick) = (room.Join(), room.Join());
            NetworkIdentity player = room.Host.GetPlayer(slow.LocalPeer)!;
            player.Teleport(Room.At(30));
            room.Run();
            var poses = new List<NetPose>();
            quick.Spawned += it => poses.Add(it.Pose);
            room.Sessions.Remove(slow);
            room.Host.ChangeMap(new MapConfig());
            room.Run(1);
            room.Sessions.Add(slow);
            Assert.Equal(2, poses.Count);
            poses.ForEach(pose => Assert.Near(Room.At(1), pose));

            player.Teleport(Room.At(5));
            room.Run(1);
            Assert.Near(Room.At(5), slow.LocalPlayer!.Pose);
        }

        public static void ASessionsServerRefusesWhatTheSessionWouldNotHearOf()
        {
            using var room = new Room(SetUp);
            (Server server, PeerId peer, MapId map) = (room.Host.Server!, room.Host.LocalPeer, room.Host.Map);
            NetEntityId player = room.Host.LocalPlayer!.Id;
            var calls = new Dictionary<string, Action>
            {
                ["NetworkSession.Spawn"] = () => server.Spawn(map, new Spawn(default, Room.At(0))),
                ["NetworkSession.Despawn"] = () => server.Despawn(player),
                ["NetworkSession.DespawnOwned"] = () => server.DespawnOwned(peer),
                ["NetworkSession.SetPlayer"] = () => server.SetPlayer(peer, NetEntityId.None),
                ["NetworkSession.Move"] = () => server.MoveEntity(player, map, Room.At(0)),
                ["NetworkSession.RemoveMap"] = () => server.RemoveMap(map),
                ["NetworkIdentity.SetOwner"] = () => server.SetOwner(player, PeerId.None),
                ["NetworkIdentity.SetParent"] = () => server.SetParent(player, NetEntityId.None),
            };
            foreach ((string instead, Action call) in calls)
            {
                Assert.Contains($"Call {instead}.", Assert.Throws<InvalidOperationException>(call).Message);
            }
            Assert.Equal(player, server.GetPeerInfo(peer).Player);
        }

        public static void APeerThatAHandlerPutsOutIsGoneWhenTheFrameGoesOn()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession host = room.Host;
            PeerId first = room.Join().LocalPeer;
            bool hasCome = false;
            host.PeerJoined += _ =>
            {
                hasCome = true;
                host.Server!.Kick(first);
            };
            using var newcomer = new NetworkSession(room.Sim.CreateLoop());
            SetUp(newcomer);
            newcomer.StartClient(host.Server!.Address!);
            for (int frame = 0; frame < 100 && !hasCome; frame++)
            {
                room.Sim.Advance(TimeSpan.FromMilliseconds(10));
                newcomer.Update();
                host.Receive();
            }
            Assert.That(hasCome && host.GetPlayer(first) is null, "its player to be gone");
            Assert.Equal(1, host.Peers.Count);
        }

        public static void AClientSpawnsNoPlayerWhileTheServerKeepsOneForIt()
        {
            int spawns = 0;
            using var room = new Room(
                session =>
                {
                    var kind = new Kind("player") { ClientSpawn = true, OnLeave = OnLeave.Wait };
                    session.PlayerPrefab = new Prefab(kind, () => new NetworkIdentity(new Witness()));
                    session.Denied += denial => throw new InvalidOperationException(denial.ToString());
                    session.Spawned += it => spawns += it.IsServer ? 0 : 1;
                },
                isHost: false);
            room.Host.PeerJoined += peer => room.Host.Server!.SetUser(peer, "ann");
            NetEntityId player = room.Join().LocalPlayer!.Id;
            NetworkSession client = room.Join();
            Assert.Equal((player, 2), (client.LocalPlayer!.Id, spawns));

            room.Host.Server!.EnterMap(client.LocalPeer, room.Host.Server.CreateMap());
            room.Run(1);
            Assert.Equal((player, 3), (client.LocalPlayer!.Id, spawns));
            room.Host.Despawn(room.Host.Find(player)!);
            room.Host.Server.EnterMap(client.LocalPeer, room.Host.Map);
            room.Run(1);
            Assert.That(client.LocalPlayer!.Id != player && room.Host.Objects.Count == 1, "a new one");
        }

        public static void AClientGetsAPlayerWhenItsOwnGoesAsTheMapChanges()
        {
            using var room = new Room(
                session => session.PlayerPrefab = new Prefab(
                    new Kind("player") { ClientSpawn = true },
                    () => new NetworkIdentity(new Witness()) { SurvivesMapChange = true }),
                isHost: false,
                loss: 0);
            (NetworkSession host, MapId lobby) = (room.Host, room.Host.Map);
            host.PeerReady += ready => (ready.Map == lobby ? host : null)?.ChangeMap(new MapConfig());
            NetworkSession client = room.Join();
            room.Run(0.5);
            Assert.Equal((client.LocalPlayer!.Id, 1), (host.GetPlayer(client.LocalPeer)!.Id, host.Objects.Count));

            host.ChangeMap(new MapConfig());
            host.Despawn(host.Objects[0]);
            room.Run(6);
            Assert.Equal((client.LocalPlayer!.Id, 1), (host.GetPlayer(client.LocalPeer)!.Id, host.Objects.Count));

            // Silence is no sign that it has gone.
            (NetEntityId kept, bool isCut) = (client.LocalPlayer.Id, false);
            client.MapLoaded += _ => room.Sim.SetConditions(new Conditions { Loss = isCut ? 1 : 0 });
            isCut = true;
            host.ChangeMap(new MapConfig());
            room.Run(8);
            isCut = false;
            room.Sim.SetConditions(new Conditions());
            room.Run(8);
            Assert.Equal((kept, 1), (client.LocalPlayer!.Id, host.Objects.Count));

            host.ChangeMap(new MapConfig());
            room.Run(1);
            host.Despawn(host.Objects[0]);
            room.Run(6);
            Assert.Equal(0, host.Objects.Count);
        }

        public static void AHostPicksUpAndLocksAsAGuestDoes()
        {
            using var room = new Room(SetUp);
            foreach (NetworkSession side in new[] { room.Host, room.Join() })
            {
                NetworkIdentity item = Room.On(side, room.Spawn<Witness>("player")).Identity;
                item.RequestOwnership();
                item.SetLocked(true);
                item.SetParent(side.LocalPlayer);
                room.Run(1);
                Assert.Equal((true, true, side.LocalPlayer!.Id), (item.IsOwner, item.IsLocked, item.Parent!.Id));
            }
        }

        public static void ASilenceAndItsEndAreHeardOnBothSides()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession client = room.Join();
            var log = new List<string>();
            foreach (NetworkSession side in room.Sessions)
            {
                side.Suspended += peer => log.Add($"gone {peer == client.LocalPeer}");
                side.Resumed += peer => log.Add($"back {peer == client.LocalPeer}");
            }
            room.Sim.SetConditions(new Conditions { Loss = 1 });
            room.Until(() => log.Count == 2);
            room.Sim.SetConditions(new Conditions());
            room.Until(() => log.Count == 4);
            Assert.Equal("gone True, gone True, back True, back True", string.Join(", ", log));
        }

        public static void ALateJoinerSeesALockAndHearsWhyItsRequestFailed()
        {
            using var room = new Room(SetUp);
            NetworkIdentity held = room.Host.LocalPlayer!;
            held.SetLocked(true);
            NetworkSession client = room.Join();
            var denials = new List<DenialInfo>();
            client.Denied += denials.Add;
            Assert.Equal((true, false), (client.Find(held.Id)!.IsLocked, client.LocalPlayer!.IsLocked));
            client.Find(held.Id)!.RequestOwnership();
            room.Until(() => denials.Count > 0);
            Assert.Equal(
                (client.LocalPeer, held.Id, PeerAction.Request, Denial.Locked),
                (denials[0].Peer, denials[0].Entity, denials[0].Action, denials[0].Denial));

            denials.Clear();
            client.Denied -= denials.Add;
            room.Host.Denied += denials.Add;
            room.Host.Server!.SetLimits(client.LocalPlayer.Id, new Limits { MaxSpeed = 1 });
            client.LocalPlayer.Pose = Room.At(40);
            room.Until(() => denials.Count > 0);
            Assert.Equal((client.LocalPeer, client.LocalPlayer.Id), (denials[0].Peer, denials[0].Entity));
        }

        private static Room RoomOfOneUser(out List<DisconnectInfo> ends)
        {
            var room = new Room(SetUp, isHost: false);
            ends = new List<DisconnectInfo>();
            room.Host.PeerJoined += peer => room.Host.Server!.SetUser(peer, "ann");
            room.Host.PeerLeft += ends.Add;
            return room;
        }

        private static void SetUp(NetworkSession session)
        {
            var kind = new Kind("player") { Requests = Requests.Grant, OnLeave = OnLeave.Wait };
            session.PlayerPrefab =
                new Prefab(kind, () => new NetworkIdentity(new Witness()) { SurvivesMapChange = true });
            session.SpawnPoint = _ => Room.At(1);
        }

        private static void SetUpHerald(NetworkSession session) => session.PlayerPrefab =
            new Prefab("herald", () => new NetworkIdentity(new Herald()) { SurvivesMapChange = true });
    }

    /// <summary>Tells all who see it of its spawn.</summary>
    internal sealed partial class Herald : NetworkBehaviour
    {
        public readonly SyncVar<string> Title = new SyncVar<string>();

        public int Fanfares { get; private set; }

        protected override void OnSpawn()
        {
            if (IsServer)
            {
                SendFanfare();
            }
        }

        [ClientRpc]
        private void Fanfare() => Fanfares++;
    }
}
