using System;
using System.Linq;
using System.Reflection;

namespace Tickwire.Tests
{
    /// <summary>Runs every scenario, and exits with 1 if any failed. With arguments, it plays a role instead.</summary>
    internal static class Program
    {
        private static readonly Action[] Scenarios =
        {
            LinkTests.MessagesCrossALossyNetworkWholeAndInOrder,
            LinkTests.SendAndBroadcastKeepTheirChannels,
            LinkTests.AFullQueueRefusesTheSend,
            LinkTests.SettingsReachBothSides,
            LinkTests.AFullServerRefusesAndBothSidesHearWhy,
            LinkTests.AKickCarriesItsText,
            LinkTests.ALeavingClientDeliversWhatItQueued,
            LinkTests.SilenceEndsAtTheChosenTimeouts,
            AdmissionTests.APasswordAndAPinnedKeyAreBothChecked,
            AdmissionTests.KeysSurviveFilesBytesAndText,
            AdmissionTests.ATicketWorksOnceAndItsUserCanBeBanned,
            AdmissionTests.AHeldNewcomerIsAcceptedOrRefused,
            AdmissionTests.ARunningServerChangesWhoGetsIn,
            NetworkTests.ACappedTransferShowsProgressOnBothSides,
            NetworkTests.AFloodingPeerIsDisconnected,
            NetworkTests.ASuspendedConnectionResumesWithItsMessages,
            NetworkTests.APeerOutlivesNewPortsANewAddressAndBlockedUdp,
            NetworkTests.ANameLeadsToItsAddressAndASlowLinkTakesItsTime,
            NetworkTests.AGameCarriesThePacketsItself,
            WorldTests.AClientLearnsItsMapAndMovesItsPlayer,
            WorldTests.AnEntityEntersMovesAndLeavesTheView,
            WorldTests.OneBadEntityDoesNotStopTheRestOfAnArray,
            WorldTests.ASteadyFrameAllocatesNothing,
            SurfaceTests.NoLimitIsBakedIntoAProgramAndTheLibraryNamesItsRelease,
            SurfaceTests.AFlatKindKeepsItsAxesSmoothingAndChildren,
            SurfaceTests.AClientHearsOfALockAPlayerAndWhereChildrenAreInTheMap,
            SchemaTests.EverySettingSurvivesToml,
            SchemaTests.EveryMotionSettingSurvivesToml,
            SchemaTests.ABadSchemaIsRefusedWithItsCause,
            SchemaTests.AClientTakesTheServersSchemaOrHearsHowItsOwnDiffers,
            ObjectTests.AClientSpawnsWithinItsQuota,
            ObjectTests.OfTwoWhoRaceForAnEntityOneWins,
            ObjectTests.TheGameAnswersARequestAndAnEntityWaitsForItsUser,
            ObjectTests.AChildsPoseIsRelativeToItsParent,
            ObjectTests.AHostPlaysBesideAGuestOrOffline,
            VariableTests.EveryTypeCrossesWithItsOldAndNewValue,
            VariableTests.AListAndADictionaryChangeItemByItem,
            VariableTests.ABadValueIsRefused,
            VariableTests.ARelayedBufferedCallReachesALateJoiner,
            VariableTests.SteadyVariablesAndCallsAllocateNothing,
            SightTests.EachRuleShowsAndHidesAnEntity,
            SightTests.APeerAndItsPlayerChangeMaps,
            SightTests.TheRosterShowsEveryPeer,
            PredictionTests.ACharacterThatWalksIntoAHiddenWallIsCorrectedAndSettles,
            PredictionTests.APredictedSpawnIsTakenOverOrRefused,
            MotionTests.AnEntityIsSampledShotWhereItWasShownAndTeleported,
            MotionTests.AnOwnersSpinScaleAndChildPosesReachOthersWithinItsLimits,
            MotionTests.AHitboxFollowsItsChildPose,
            MotionTests.SteadySamplingAllocatesNothing,
            LockstepTests.PlayersAgreeUntilOneIsAlteredAndThenAllNameIt,
            LockstepTests.ALateJoinerStartsFromASnapshot,
            LockstepTests.APlayerOrTheServerPauses,
            LockstepTests.ASpectatorFollowsWithNoSeat,
            LockstepTests.APlayerWhoHoldsTheGameUpIsDroppedAndComesBack,
            LockstepTests.ALateInputMovesAndItsSenderIsTold,
            LockstepTests.AReplayPlaysTheSameGameEvenWhenCutShort,
            LockstepTests.BadSettingsAndInputsAreRefusedWithTheirCause,
            LockstepTests.SteadyTurnsAllocateNothing,
            CallTests.ACommandRunsOnTheServerWithItsSenderAndItsTime,
            CallTests.EveryTargetReachesItsClientsOnceWithAHostAmongThem,
            CallTests.ARelayedCallDoesNotRunOnAServerThatHasNoPlayer,
            CallTests.ArgumentsCanBeEnumsArraysStructsAndObjects,
            CallTests.InheritedBehavioursAndTwoOfOneClassKeepTheirOwnMembers,
            CallTests.AnExceptionInOneHandlerIsReportedAndLosesNothingElse,
            SyncTests.AValueChangesOnceOnEverySideAndALateJoinerHasTheLast,
            SyncTests.FieldsCompareByTheirValues,
            SyncTests.WhatAnOwnerHasNamedFollowsItsObjectOutOfViewAndBack,
            SyncTests.AListAndADictionaryRaiseTheSameChangesOnEverySide,
            SyncTests.AHandlerThatWritesAListAheadOfItsEventsLeavesEverySideAlike,
            SyncTests.ObjectsThatNameEachOtherDoSoFromTheirFirstCallback,
            SyncTests.AnInterpolatedValueIsShownBetweenItsTicks,
            SpawningTests.AnObjectThatIsSetUpIsSpawnedWithItsVelocityAndItsFields,
            SpawningTests.WhatIsHiddenFromAHostsPlayerStaysAndGoesOn,
            SpawningTests.AnOwnerMovesAnObjectAndTheNextGoesOnWithItsVelocity,
            SpawningTests.ABehaviourAnswersARequestToOwnItsObject,
            SpawningTests.AClientSpawnsItsPlayerAndOtherThingsAndDespawnsThem,
            SpawningTests.APredictedSpawnBecomesTheServersOwn,
            SpawningTests.AChildRidesItsParentAndStaysWhenThatGoes,
            SpawningTests.APooledObjectIsUsedAgainWithItsFieldsAsNew,
            SpawningTests.APrefabCanBeRegisteredWhileTheGameRuns,
            SessionTests.AConnectIsAwaitedOverRealSockets,
            SessionTests.ASessionStopsFromAHandlerAndStartsAgain,
            SessionTests.AHandlerCannotRunTheFrameThatItIsIn,
            SessionTests.AChangeOfMapWaitsForEachLevelAndKeepsWhatSurvives,
            SessionTests.APlayerFollowsItsPeerToASecondMap,
            SessionTests.OtherServersAndClientsOnItsLoopLeaveASessionAlone,
            SessionTests.ASessionPlaysOverTheGamesOwnTransport,
            SessionTests.ASessionLoadsAReplaysMapAndPlaysItsTurns,
            PlayerTests.APeerIsGivenAnotherPlayerAndEverySideKnows,
            PlayerTests.APlayerIsInItsGroupBeforeItsFirstCall,
            PlayerTests.TheLastWriteToASurvivorIsHeardBeforeTheMapChanges,
            PlayerTests.AUserWhoComesBackGetsThePlayerThatWaited,
            PlayerTests.AUserWhoIsBackBeforeItsOldConnectionEndsHasOnePlayer,
            PlayerTests.AUserWhoComesBackGoesToTheMapWhereItsPlayerWaits,
            PlayerTests.APlayerThatWaitsThroughAChangeOfMapGetsItsSpawnPoint,
            PlayerTests.NobodySeesASlowLoadersPlayerWhereItStoodInTheLastMap,
            FogTests.AnItemThatIsAttachedAndThenGivenDoesNotShowItsHiddenTaker,
            FogTests.ATickFindsSurvivingPlayersAtTheirSpawnPoints,
            FogTests.TickedFollowsEveryOnTickAndIsSentWithIt,
            PlayerTests.APeerThatAHandlerPutsOutIsGoneWhenTheFrameGoesOn,
            PlayerTests.ASessionsServerRefusesWhatTheSessionWouldNotHearOf,
            PlayerTests.AClientSpawnsNoPlayerWhileTheServerKeepsOneForIt,
            PlayerTests.AClientGetsAPlayerWhenItsOwnGoesAsTheMapChanges,
            PlayerTests.AHostPicksUpAndLocksAsAGuestDoes,
            PlayerTests.ASilenceAndItsEndAreHeardOnBothSides,
            PlayerTests.ALateJoinerSeesALockAndHearsWhyItsRequestFailed,
            PoseTests.EachObjectWhosePoseIsRefusedIsReportedOnce,
            PoseTests.ABehaviourShowsACustomModesPoseItself,
            PoseTests.AHostHitsWhatItShowsWhoeverMovesIt,
            PoseTests.AHostHitsARiderWhereItShowsTheGuestsVehicle,
            StepTests.AnOwnerMovesAtOnceAndIsNotCorrectedWhileTheServerAgrees,
            StepTests.ABotWithNoBehavioursWritesAnInputAsTheManualSays,
            StepTests.AWallThatOnlyTheServerHasCorrectsTheOwnerAndEffectsFireOnce,
            StepTests.AHostStepsItsOwnPlayerOnceATickAndDrawsItEvenly,
            StepTests.AServerReadsTheVelocityOfAStepAndNoneOnceItsOwnerIsSilent,
            StepTests.ControlsDoNotOutlastTheirOwnerOrTheirObject,
            StepTests.AnOwnerNeverShowsItsPlaceOnAParentAsOneInTheMap,
            StepTests.BoardingInAStepOrLeavingTheGameIsNoMovement,
            StepTests.APredictedBehaviourNeedsItsAuthority,
            EdgeTests.ACommandDoesNotRunOnceAnEarlierOneHasTakenItsObjectAway,
            EdgeTests.ASpawnACommandAndADespawnInOnePacketAllCount,
            EdgeTests.AHostsOwnCommandIsCheckedAndRoundedAsAnyOther,
            EdgeTests.TheFieldsOfALeavingPlayersObjectCanStillBeUsed,
            EdgeTests.APooledObjectHasOneHandlerItsFirstValuesAndNoOldName,
            EdgeTests.BytesThatCannotBeReadLeaveAListInStep,
            EdgeTests.EachBehaviourThatHeardOfASpawnHearsOfItsDespawn,
            EdgeTests.APlayerThatItsClientSpawnedSurvivesAChangeOfMapOnce,
            EdgeTests.ACallThatCannotReachItsPeerIsReportedAndTheServerGoesOn,
            FindingTests.ALanSearchListsOnlyItsOwnLansAnnouncedHostsAndOneIsJoined,
            FindingTests.ACodeLeadsStraightThroughOrdinaryRoutersAndByRelayThroughOthers,
            FindingTests.AWrongCodeAndALostServiceAreToldApart,
            FindingTests.SearchesAndAJoinByCodeAreAwaitedOverRealSockets,
            FleetTests.ADrainIsHeardOnEverySideAndEndsTheSession,
            FleetTests.AReportGrowsByWhatIsAskedForAndAllocatesNothing,
            FleetTests.ALabelTakesTheUsersPlaceInAReport,
            FleetTests.WhatTheOldServerShowsInThePollOfAHandoffIsSkipped,
            FleetTests.APlayerIsHandedThereAndBackWithItsData,
            FleetTests.APlayerIsHandedOffOverRealSockets,
            FleetTests.AMoveThatWasRefusedDuringAHandoffIsSentAfterIt,
            FleetTests.WhatAFrozenPeerSentDoesNotRunAfterASecondHandOff,
            FleetTests.WhatFollowsAHandoffInItsPollIsSkippedAndARefusedPlayerPlaysOn,
            FleetTests.NoInputFollowsTheStepThatHandsItsPeerOff,
            FleetTests.AnUnansweredHandoffIsTakenBackOrElseKicked,
            Herd.AThousandSteadyFramesAllocateNothing,
            BitStreamTests.ReadingPastTheEndThrowsWhereverItIs,
            BitStreamTests.WhatDoesNotFitIsRefused,
            BitStreamTests.AStreamThatIsUsedAgainAllocatesNothing,
            MathTests.EverySharedVectorGivesRustsBits,
            MathTests.ProductsQuotientsAndLengthsAreExact,
            MathTests.NumbersPrintBrieflyAndMathsAllocatesNothing,
            LifetimeTests.AClosingServerTellsItsPeers,
            LifetimeTests.UseAfterDisposeThrowsAndDisposeRepeats,
            ProcessTests.AHundredAbandonedHostsLeaveNoSocketAndNoThread,
            LifetimeTests.DisposeEndsAnotherThreadsEndlessPoll,
            LifetimeTests.BadArgumentsAreRefusedWithTheirCause,
            LifetimeTests.ATickerPacesALoop,
            LifetimeTests.TheLogHoldsWhatItsLevelAllows,
            LifetimeTests.TheLibraryNamesItsProtocol,
            EveryScenarioIsListed,
        };

        private static int Main(string[] args) => args.Length == 0 ? RunScenarios("") : (args[0], args.Length) switch
        {
            ("sign", 5) => Roles.Sign(args[1], args[2], args[3], args[4]),
            ("bits", 2) => BitStreamTests.Compare(args[1]),
            ("exit", 2) => ProcessTests.PlayAndExit(closes: args[1] == "closed"),
            ("benchmark", 1) => Herd.Benchmark(),
            ("only", 2) => RunScenarios(args[1]),
            ("host", 2) => Roles.Host(args[1]),
            ("join", 5) => Roles.Join(args[1], args[2], args[3], args[4]),
            _ => throw new ArgumentException("Pass no arguments, or those of one of the Roles.", nameof(args)),
        };

        private static void EveryScenarioIsListed() => Assert.Equal("", string.Join(", ",
            from type in typeof(Program).Assembly.GetTypes()
            where type.Name.EndsWith("Tests", StringComparison.Ordinal)
            from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
            where method.ReturnType == typeof(void) && method.GetParameters().Length == 0
            where !Array.Exists(Scenarios, scenario => scenario.Method == method)
            select method.Name));

        private static int RunScenarios(string part)
        {
            Action[] chosen = Array.FindAll(
                Scenarios, it =>
                    $"{it.Method.DeclaringType}.{it.Method.Name}".Contains(part, StringComparison.Ordinal));
            int failed = 0;
            foreach (Action scenario in chosen)
            {
                try
                {
                    scenario();
                    Console.WriteLine($"ok      {scenario.Method.Name}");
                }
                catch (Exception error)
                {
                    failed++;
                    Console.WriteLine($"FAILED  {scenario.Method.Name}: {error}");
                }
                Library.CloseAll();
            }
            Console.WriteLine($"{chosen.Length - failed} passed, {failed} failed");
            return failed == 0 && chosen.Length > 0 ? 0 : 1;
        }
    }
}
