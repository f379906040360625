using System;

namespace Tickwire.Tests
{
    /// <summary>Runs every scenario, and exits with 1 if any failed.</summary>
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
            WorldTests.AClientLearnsItsMapAndMovesItsAvatar,
            WorldTests.AnEntityEntersMovesAndLeavesTheView,
            WorldTests.OneBadEntityDoesNotStopTheRestOfAnArray,
            WorldTests.ASteadyFrameAllocatesNothing,
            LifetimeTests.AClosingServerTellsItsPeers,
            LifetimeTests.UseAfterDisposeThrowsAndDisposeRepeats,
            LifetimeTests.CloseAllFreesTheAbandonedServersPort,
            LifetimeTests.DisposeEndsAnotherThreadsEndlessPoll,
            LifetimeTests.BadArgumentsAreRefusedWithTheirCause,
            LifetimeTests.ATickerPacesALoop,
            LifetimeTests.TheLogHoldsWhatItsLevelAllows,
            LifetimeTests.TheLibraryNamesItsProtocol,
        };

        private static int Main()
        {
            int failed = 0;
            foreach (Action scenario in Scenarios)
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
            Console.WriteLine($"{Scenarios.Length - failed} passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }
    }
}
